package dev.docket.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A PostgreSQL of this process's own, on loopback, with its default durability. It is removed when
 * the process ends.
 */
public final class LocalPostgres implements AutoCloseable {
  private final Path bin = findBin();
  private final Path folder;
  private int port;
  private final AtomicInteger databases = new AtomicInteger();
  private boolean running;
  private boolean closed;

  public LocalPostgres() {
    this(null);
  }

  private LocalPostgres(LocalPostgres primary) {
    port = freePort();
    folder = Path.of(run("mktemp", "-d", "/tmp/docket-postgres-XXXXXX").strip());
    Runtime.getRuntime().addShutdownHook(new Thread(this::close));
    String data = folder + "/data";
    if (primary == null) {
      run(
          bin + "/initdb",
          "-D",
          data,
          "-U",
          "postgres",
          "-A",
          "trust",
          "-E",
          "UTF8",
          "--no-locale",
          "--no-sync");
    } else {
      run(
          bin + "/pg_basebackup",
          "-D",
          data,
          "-d",
          "postgresql://postgres@127.0.0.1:" + primary.port,
          "--write-recovery-conf",
          "--checkpoint=fast",
          "--no-sync");
    }
    start();
  }

  /** A port of the loopback address that nothing listens on. */
  public static int freePort() {
    try (var probe = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return probe.getLocalPort();
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  public int port() {
    return port;
  }

  /** Starts an asynchronous streaming replica of this. */
  public LocalPostgres replica() {
    return new LocalPostgres(this);
  }

  /** Makes a replica the primary. */
  public void promote() {
    run(bin + "/pg_ctl", "-D", folder + "/data", "-w", "promote");
  }

  /** Stops, and starts again on another port, as when an address moves to this server. */
  public void moveTo(int next) {
    run(bin + "/pg_ctl", "-D", folder + "/data", "-m", "fast", "stop");
    port = next;
    start();
  }

  /** The JDBC URL of a new, empty database. */
  public String newDatabase() {
    String name = "db" + databases.incrementAndGet();
    administer("create database " + name);
    return url(name);
  }

  /** Writes out dirty pages, so that one measurement does not pay for the one before. */
  public void checkpoint() {
    administer("checkpoint");
  }

  /** Does what autovacuum would otherwise do during a measurement, after a bulk load. */
  void vacuum(String databaseUrl) throws SQLException {
    try (Connection connection = DriverManager.getConnection(databaseUrl)) {
      connection.createStatement().execute("vacuum analyze");
    }
  }

  /** Of the server's processes. */
  CpuTime cpuTime() throws IOException {
    long server = Long.parseLong(Files.readAllLines(folder.resolve("data/postmaster.pid")).get(0));
    return CpuTime.of(ProcessHandle.of(server).orElseThrow().descendants());
  }

  public void start() {
    run(
        bin + "/pg_ctl",
        "-D",
        folder + "/data",
        "-l",
        folder + "/log",
        "-w",
        "start",
        "-o",
        "-p "
            + port
            + " -c listen_addresses=127.0.0.1 -c unix_socket_directories="
            + folder
            + " -c max_connections=200 -c shared_buffers=1GB -c max_wal_size=4GB");
    running = true;
  }

  /** Stops it as a crash would: the next start recovers from the write-ahead log. */
  public void crash() {
    run(bin + "/pg_ctl", "-D", folder + "/data", "-m", "immediate", "stop");
    running = false;
  }

  @Override
  public synchronized void close() {
    if (!closed) {
      closed = true;
      try {
        if (running) {
          crash();
        }
      } finally {
        run("rm", "-rf", folder.toString());
      }
    }
  }

  private String url(String database) {
    return "jdbc:postgresql://127.0.0.1:" + port + "/" + database + "?user=postgres";
  }

  private void administer(String statement) {
    try (Connection connection = DriverManager.getConnection(url("postgres"))) {
      connection.createStatement().execute(statement);
    } catch (SQLException failure) {
      throw new IllegalStateException(failure);
    }
  }

  /** PostgreSQL refuses to run as root. */
  public static List<String> asOrdinaryUser(String... command) {
    List<String> line =
        new ArrayList<>(
            "root".equals(System.getProperty("user.name"))
                ? List.of("runuser", "-u", "postgres", "--")
                : List.of());
    line.addAll(List.of(command));
    return line;
  }

  /** Runs a command as the server's user, and returns its output. */
  public static String run(String... command) {
    try {
      Process process =
          new ProcessBuilder(asOrdinaryUser(command))
              .directory(Path.of("/").toFile())
              .redirectErrorStream(true)
              .start();
      String output = new String(process.getInputStream().readAllBytes(), UTF_8);
      if (process.waitFor() != 0) {
        throw new IllegalStateException(command[0] + " failed: " + output);
      }
      return output;
    } catch (IOException | InterruptedException failure) {
      throw new IllegalStateException(failure);
    }
  }

  public static Path findBin() {
    Stream<String> debian =
        IntStream.iterate(30, version -> version >= 14, version -> version - 1)
            .mapToObj(version -> "/usr/lib/postgresql/" + version + "/bin");
    return Stream.concat(Arrays.stream(System.getenv("PATH").split(":")), debian)
        .map(Path::of)
        .filter(
            bin ->
                Stream.of("initdb", "pg_basebackup")
                    .map(bin::resolve)
                    .allMatch(Files::isExecutable))
        .findFirst()
        .orElseThrow(
            () ->
                new IllegalStateException(
                    "This needs PostgreSQL's server programs. Install them, or put their folder on the PATH."));
  }
}
