package dev.docket.faults;

import dev.docket.bench.LocalPostgres;
import dev.docket.internal.cli.Main;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import org.springframework.util.FileSystemUtils;

/** A run's own folder, database and servers. All are removed when the run ends, however it ends. */
final class TestEnvironment implements AutoCloseable {
  private static final long DUMP_MS = 3_000;

  private final Path folder = Files.createTempDirectory("docket-faults-");
  private final Path disk = Files.createDirectory(folder.resolve("disk"));
  private final List<ServerProcess> started = new CopyOnWriteArrayList<>();
  private final List<ServerProcess> nodes = new ArrayList<>();
  private final LocalPostgres postgres;
  private final PatroniCluster patroni;
  private final Duration startTime;
  private volatile boolean mounted;

  enum Store {
    H2,
    POSTGRESQL,
    PATRONI
  }

  TestEnvironment(Store store, boolean smallDisk) throws Exception {
    Runtime.getRuntime().addShutdownHook(new Thread(this::close));
    // A copy, so that a build during the run changes nothing.
    Files.copy(
        Path.of(Main.class.getProtectionDomain().getCodeSource().getLocation().toURI()),
        folder.resolve("docket.jar"));
    Files.writeString(folder.resolve("ledger.yaml"), LedgerRequests.program());
    if (smallDisk) {
      run("mount", "-t", "tmpfs", "-o", "size=256m", "tmpfs", disk.toString());
      mounted = true;
    }
    postgres = store == Store.POSTGRESQL ? new LocalPostgres() : null;
    patroni = store == Store.PATRONI ? new PatroniCluster() : null;
    startTime = archiveClasses(newDatabase());
  }

  /** Makes three nodes that run the ledger, or one on H2. */
  List<ServerProcess> ledgerNodes() throws IOException, SQLException {
    String database = mounted && postgres != null ? databaseOnDisk() : newDatabase();
    return addNodes(database == null ? 1 : 3, ledgerSettings(database));
  }

  /** The settings are environment variables. */
  List<ServerProcess> addNodes(int count, Map<String, String> settings) throws IOException {
    for (int i = 1; i <= count; i++) {
      String name = "node" + i;
      nodes.add(
          node(
              name,
              (postgres == null ? disk : folder).resolve(name),
              settings,
              "-XX:SharedArchiveFile=classes.jsa"));
    }
    return nodes;
  }

  /** The node that holds a log's lease. */
  ServerProcess writerOf(String log) {
    var found = new AtomicReference<ServerProcess>();
    BoundedWait.await(
        "a writer of " + log,
        () -> {
          nodes.stream().filter(node -> node.isWriterOf(log)).forEach(found::set);
          return found.get() != null;
        });
    return found.get();
  }

  /** Writes a jar of the next release. */
  Path nextBuild() throws IOException {
    return NextBuild.write(folder.resolve("next.jar"), List.of(folder.resolve("docket.jar")));
  }

  Path historyFile() {
    return folder.resolve("history.json");
  }

  /** Returns a folder that outlives the run, with the history, and each node's log and threads. */
  Path keepEvidence() throws IOException {
    Path kept = Files.createTempDirectory("docket-failed-");
    nodes.forEach(ServerProcess::dumpThreads);
    BoundedWait.pause(DUMP_MS);
    try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, "*.{log,json}")) {
      for (Path file : files) {
        Files.copy(file, kept.resolve(file.getFileName()));
      }
    }
    return kept;
  }

  boolean hasSmallDisk() {
    return mounted;
  }

  LocalPostgres postgres() {
    return postgres;
  }

  PatroniCluster patroni() {
    return patroni;
  }

  /** Null on H2. */
  String newDatabase() {
    return patroni != null
        ? patroni.newDatabase()
        : postgres == null ? null : postgres.newDatabase();
  }

  /** About how long a server takes to start on an empty store. */
  Duration startTime() {
    return startTime;
  }

  /** H2's file, with a character for each byte. */
  String h2File() throws IOException {
    return Files.readString(disk.resolve("node1/docket.mv.db"), StandardCharsets.ISO_8859_1);
  }

  void fillDisk() throws IOException {
    if (!mounted) {
      throw new IllegalStateException("Only the run's own small disk may be filled");
    }
    try (OutputStream filler = Files.newOutputStream(disk.resolve("filler"))) {
      byte[] block = new byte[1 << 16];
      while (true) {
        filler.write(block);
      }
    } catch (IOException full) {
      if (Files.getFileStore(disk).getUsableSpace() > 1 << 20) {
        throw full;
      }
    }
  }

  void freeDisk() throws IOException {
    Files.delete(disk.resolve("filler"));
  }

  /**
   * Hundreds of starts are much cheaper from a class data archive, which one trial start writes.
   */
  private Duration archiveClasses(String database) throws IOException {
    ServerProcess rehearsal =
        node(
            "rehearsal",
            folder.resolve("rehearsal"),
            ledgerSettings(database),
            "-XX:ArchiveClassesAtExit=classes.jsa");
    rehearsal.start();
    rehearsal.awaitHealth();
    LedgerRequests.open(rehearsal);
    rehearsal.post("/actions/execute", LedgerRequests.Transfer.random(new Random()).request());
    rehearsal.post("/query", LedgerRequests.BALANCES);
    rehearsal.post("/actions/execute", LedgerRequests.forCustomer("erase", 0, Map.of()));
    rehearsal.stop();
    return rehearsal.startTime().dividedBy(2);
  }

  private static Map<String, String> ledgerSettings(String database) {
    return database == null
        ? Map.of("DOCKET_BLUEPRINT", "ledger.yaml")
        : Map.of("DOCKET_BLUEPRINT", "ledger.yaml", "DOCKET_DB", database);
  }

  private ServerProcess node(
      String name, Path data, Map<String, String> settings, String archiveOption)
      throws IOException {
    var node = new ServerProcess(name, folder, data, settings, archiveOption);
    started.add(node);
    return node;
  }

  /**
   * The write-ahead log stays on the large disk: without room for that, PostgreSQL itself stops.
   */
  private String databaseOnDisk() throws IOException, SQLException {
    Path space = Files.createDirectory(disk.resolve("tablespace"));
    run("chmod", "o+x", folder.toString());
    run("chown", "postgres", space.toString());
    String url = postgres.newDatabase();
    try (Connection connection = DriverManager.getConnection(url);
        Statement statement = connection.createStatement()) {
      statement.execute("create tablespace small location '" + space + "'");
      statement.execute("create database small tablespace small");
    }
    return url.replaceFirst("/\\w+\\?", "/small?");
  }

  static void run(String... command) {
    try {
      if (new ProcessBuilder(command).inheritIO().start().waitFor() != 0) {
        throw new IllegalStateException(String.join(" ", command) + " failed");
      }
    } catch (IOException | InterruptedException failure) {
      throw new IllegalStateException(failure);
    }
  }

  @Override
  public synchronized void close() {
    started.forEach(ServerProcess::retire);
    if (postgres != null) {
      postgres.close();
    }
    if (patroni != null) {
      patroni.close();
    }
    if (mounted) {
      mounted = false;
      run("umount", "--lazy", disk.toString());
    }
    FileSystemUtils.deleteRecursively(folder.toFile());
  }
}
