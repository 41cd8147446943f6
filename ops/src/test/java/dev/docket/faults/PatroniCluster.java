package dev.docket.faults;

import static java.util.stream.Collectors.joining;

import dev.docket.bench.LocalPostgres;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jooq.impl.DSL;

/** Three PostgreSQL servers under Patroni, and one etcd, on loopback in a temporary folder. */
final class PatroniCluster implements AutoCloseable {
  static final String MISSING =
      "This needs Patroni, etcd and PostgreSQL. On Debian: apt-get install --no-install-recommends"
          + " patroni python3-etcd etcd-server postgresql";

  /** Under {@code dcs} are the settings that docs/operate/reliability.md gives to operators. */
  private static final String CONFIGURATION =
      """
      scope: docket
      name: %1$s
      etcd3: {host: "127.0.0.1:%2$d"}
      restapi: {listen: "127.0.0.1:%3$d", connect_address: "127.0.0.1:%3$d"}
      watchdog: {mode: "off"}
      bootstrap:
        dcs:
          synchronous_mode: true
          synchronous_mode_strict: true
          primary_start_timeout: 0
          ttl: 20
          loop_wait: 2
          retry_timeout: 5
          postgresql: {use_pg_rewind: true, parameters: {max_connections: 200}}
        initdb: [{encoding: UTF8}, no-locale, no-sync, {auth: trust}]
      postgresql:
        listen: "127.0.0.1:%4$d"
        connect_address: "127.0.0.1:%4$d"
        bin_dir: %5$s
        data_dir: %6$s/%1$s
        pgpass: %6$s/%1$s.pgpass
        parameters: {unix_socket_directories: %6$s}
        basebackup: [{checkpoint: fast}, no-sync]
        authentication: {superuser: {username: postgres}, replication: {username: replicator}}
      """;

  private static final HttpClient HTTP = HttpClient.newHttpClient();

  private final Path folder =
      Path.of(LocalPostgres.run("mktemp", "-d", "/tmp/docket-patroni-XXXXXX").strip());
  private final List<Member> members = new ArrayList<>();
  private final Process etcd;
  private int databases;
  private boolean closed;

  /** What is killed of the primary. */
  enum Loss {
    /** Its Patroni survives, and hands over at once. */
    POSTGRESQL("a kill of the primary"),
    /** Its Patroni too, so the others wait for its key in etcd to expire. */
    MACHINE("a kill of the primary and its Patroni");

    private final String description;

    Loss(String description) {
      this.description = description;
    }

    @Override
    public String toString() {
      return description;
    }
  }

  static boolean isInstalled() {
    return Stream.of("patroni", "etcd")
        .allMatch(
            program ->
                Stream.of(System.getenv("PATH").split(":"))
                    .anyMatch(bin -> Files.isExecutable(Path.of(bin, program))));
  }

  PatroniCluster() throws IOException {
    int port = ServerProcess.freePort();
    String peer = "http://127.0.0.1:" + ServerProcess.freePort();
    etcd =
        launch(
            "etcd",
            "etcd",
            "--data-dir=" + folder.resolve("etcd"),
            "--listen-client-urls=http://127.0.0.1:" + port,
            "--advertise-client-urls=http://127.0.0.1:" + port,
            "--listen-peer-urls=" + peer,
            "--initial-advertise-peer-urls=" + peer,
            "--initial-cluster=default=" + peer);
    Runtime.getRuntime().addShutdownHook(new Thread(this::close));
    BoundedWait.await("etcd", () -> answers(port, "/health"));
    for (String name : List.of("a", "b", "c")) {
      members.add(new Member(name, port));
    }
    heal();
  }

  /** The JDBC URL of a new, empty database, with every server's address. */
  String newDatabase() {
    String name = "db" + ++databases;
    query("create database " + name);
    return url(name);
  }

  /**
   * Cuts the replicas off, and ends the sessions that then wait for them. Their commits become
   * visible, though the next primary will lack them.
   */
  void exposeUnreplicatedCommits() {
    query("select pid from pg_stat_replication")
        .forEach(sender -> TestEnvironment.run("sh", "-c", "kill -STOP " + sender));
    String waiting = "from pg_stat_activity where wait_event = 'SyncRep'";
    BoundedWait.await("a commit to wait", () -> !query("select pid " + waiting).isEmpty());
    query("select pg_terminate_backend(pid) " + waiting);
  }

  /** Returns the action that kills the present primary with SIGKILL. */
  Runnable killer(Loss loss) {
    Member primary = holderOf("/primary").orElseThrow();
    return () -> {
      if (loss == Loss.MACHINE) {
        primary.killPatroni();
      }
      primary.postmaster().ifPresent(PatroniCluster::killWithDescendants);
    };
  }

  String primary() {
    return holderOf("/primary").orElseThrow().name;
  }

  void awaitPrimaryOtherThan(String former) {
    BoundedWait.await(
        "a replica's promotion",
        () -> {
          BoundedWait.pause(450);
          return holderOf("/primary").filter(member -> !member.name.equals(former)).isPresent();
        });
  }

  /** Starts what is down, and waits for a primary with two replicas, one of them synchronous. */
  void heal() {
    members.forEach(Member::start);
    BoundedWait.await(
        "Patroni's cluster to be whole",
        () -> {
          BoundedWait.pause(450);
          return holderOf("/primary").isPresent()
              && holderOf("/sync").isPresent()
              && query("select pid from pg_stat_replication where state = 'streaming'").size() == 2;
        });
  }

  private Optional<Member> holderOf(String role) {
    return members.stream().filter(member -> answers(member.apiPort, role)).findFirst();
  }

  private String url(String database) {
    return members.stream()
        .map(member -> "127.0.0.1:" + member.port)
        .collect(joining(",", "jdbc:postgresql://", "/" + database + "?user=postgres"));
  }

  private List<?> query(String statement) {
    int port = holderOf("/primary").orElseThrow().port;
    try (Connection connection =
        DriverManager.getConnection(
            "jdbc:postgresql://127.0.0.1:" + port + "/postgres?user=postgres")) {
      return DSL.using(connection).fetch(statement).map(row -> row.get(0));
    } catch (SQLException failure) {
      throw new IllegalStateException(failure);
    }
  }

  private static boolean answers(int port, String path) {
    var request =
        HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path))
            .timeout(Duration.ofSeconds(10));
    try {
      return HTTP.send(request.build(), HttpResponse.BodyHandlers.discarding()).statusCode() == 200;
    } catch (IOException down) {
      return false;
    } catch (InterruptedException interrupted) {
      throw new IllegalStateException(interrupted);
    }
  }

  private Process launch(String name, String... command) {
    var builder =
        new ProcessBuilder(LocalPostgres.asOrdinaryUser(command))
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(
                ProcessBuilder.Redirect.appendTo(folder.resolve(name + ".log").toFile()));
    // Both programs take settings from the environment, which could name another cluster.
    builder.environment().keySet().retainAll(List.of("PATH"));
    try {
      return builder.start();
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  private static void killWithDescendants(ProcessHandle process) {
    List<ProcessHandle> descendants = process.descendants().toList();
    process.destroyForcibly();
    descendants.forEach(ProcessHandle::destroyForcibly);
  }

  @Override
  public synchronized void close() {
    if (!closed) {
      closed = true;
      members.forEach(Member::killPatroni);
      members.forEach(Member::stopPostgres);
      killWithDescendants(etcd.toHandle());
      LocalPostgres.run("rm", "-rf", folder.toString());
    }
  }

  private final class Member {
    private final String name;
    private final int port = ServerProcess.freePort();
    private final int apiPort = ServerProcess.freePort();
    private Process patroni;

    Member(String name, int etcdPort) throws IOException {
      this.name = name;
      Files.writeString(
          folder.resolve(name + ".yaml"),
          CONFIGURATION.formatted(name, etcdPort, apiPort, port, LocalPostgres.findBin(), folder));
    }

    void start() {
      if (patroni == null || !patroni.isAlive()) {
        patroni = launch(name, "patroni", name + ".yaml");
      }
    }

    void killPatroni() {
      if (patroni != null) {
        killWithDescendants(patroni.toHandle());
        patroni.onExit().join();
      }
    }

    /** A server that was killed leaves its file behind, and another process may have its id. */
    Optional<ProcessHandle> postmaster() {
      Path data = folder.resolve(name);
      try {
        return Files.readAllLines(data.resolve("postmaster.pid")).stream()
            .findFirst()
            .flatMap(pid -> ProcessHandle.of(Long.parseLong(pid)))
            .filter(found -> found.info().commandLine().orElse("").contains(data.toString()));
      } catch (IOException notRunning) {
        return Optional.empty();
      }
    }

    /** Unlike a kill, this frees its shared memory. */
    void stopPostgres() {
      if (postmaster().isPresent()) {
        LocalPostgres.run(
            LocalPostgres.findBin() + "/pg_ctl", "-D", folder + "/" + name, "-mimmediate", "stop");
      }
    }
  }
}
