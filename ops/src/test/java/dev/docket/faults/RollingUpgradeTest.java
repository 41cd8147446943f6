package dev.docket.faults;

import static dev.docket.testing.Polling.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.docket.action.ActionCommand;
import dev.docket.action.ActionRequest;
import dev.docket.action.ExecuteActions;
import dev.docket.bench.LocalPostgres;
import dev.docket.client.DocketClient;
import dev.docket.deployment.ApplyDeployment;
import dev.docket.error.StartupException;
import dev.docket.identity.Actor;
import dev.docket.identity.Roles;
import dev.docket.internal.assembly.DocketAssembly;
import dev.docket.internal.cli.CommandResult;
import dev.docket.internal.cli.connection.ServerClient;
import dev.docket.internal.log.LogFormat;
import dev.docket.internal.node.forwarding.Forwarding;
import dev.docket.internal.server.Server;
import dev.docket.internal.store.DataSources;
import dev.docket.internal.token.SharedKey;
import dev.docket.jdbc.Location;
import dev.docket.query.QueryRequest;
import dev.docket.query.RunQuery;
import dev.docket.runtime.DocketSettings;
import dev.docket.testing.Shared;
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.Writer;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Nodes of this build, in this process, give way to processes of the {@link NextBuild}. */
@Timeout(300)
class RollingUpgradeTest {
  private static final List<String> LOGS = List.of("main", "east");
  private static final String TOO_OLD =
      "This log is in format %d, and this Docket reads up to format %d. Upgrade Docket."
          .formatted(NextBuild.FORMAT, LogFormat.VERSION);
  private static final String PROGRAM =
      """
      blueprint: counting
      roles: [clerk]
      modules:
        desk:
          entities:
            counter:
              facets:
                identity:
                  fields:
                    n: {type: integer, default: 0}
                  actions:
                    create: {roles: [clerk]}
                    bump: {roles: [clerk], set: {n: self.n + 1}}
              projections:
                list: {roles: [clerk], fields: [n]}
      """;

  @TempDir static Path folder;
  private static Path nextJar;

  private final Deque<AutoCloseable> opened = new ArrayDeque<>();
  private final Map<String, String> databases = new HashMap<>();

  /** The nodes that get requests. A request holds the read lock, so that a node can be drained. */
  private final List<String> balanced = new ArrayList<>();

  private final ReadWriteLock balancer = new ReentrantReadWriteLock(true);
  private final Map<String, AtomicLong> acknowledged = new HashMap<>();
  private final List<CompletableFuture<?>> clients = new ArrayList<>();
  private volatile boolean loading = true;

  @BeforeAll
  static void build() throws IOException {
    Files.writeString(folder.resolve("counting.yaml"), PROGRAM);
    nextJar =
        NextBuild.write(
            folder.resolve("next.jar"),
            Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
                .map(Path::of)
                .toList());
  }

  @AfterEach
  void stop() throws Exception {
    loading = false;
    while (!opened.isEmpty()) {
      opened.pop().close();
    }
  }

  @Test
  void nodesRollUnderLoadAndTheNewFormatWaitsForTheLastOldOne() throws Exception {
    Shared.require(
        System.getenv("DOCKET_TEST_PG") != null,
        "set DOCKET_TEST_PG where PostgreSQL is installed, to share it between builds");
    var postgres = new LocalPostgres();
    opened.push(postgres);
    LOGS.forEach(log -> databases.put(log, postgres.newDatabase()));
    Server first = startOld();
    Server second = startOld();
    DocketAssembly cutOff = startCutOff();
    startLoad(first.docket());

    String next = startNext();
    retire(first);
    awaitRequests();
    assertThat(upgrade(next).err()).contains("cannot read format", second.url());
    assertThatThrownBy(() -> deploy(next)).hasMessageContaining("run docket upgrade");

    Server returned = startOld();
    awaitRequests();
    retire(second);
    retire(returned);
    awaitRequests();
    assertThat(LOGS).allSatisfy(log -> assertThat(hasNewEvent(log)).isFalse());
    assertThat(shapeOfReceipts()).isNotEqualTo("next");
    assertThat(cutOff.call(list("east")).rows()).hasSize(1);

    assertThat(upgrade(next).out())
        .contains("Raised to format " + NextBuild.FORMAT + ": main, east");
    awaitRequests();
    loading = false;
    clients.forEach(CompletableFuture::join);

    assertThat(shapeOfReceipts()).isEqualTo("next");
    for (String tenant : LOGS) {
      await(() -> hasNewEvent(tenant));
      bump(client(next, tenant), 1);
      assertThat(count(client(next, tenant))).isEqualTo(acknowledged.get(tenant).get());
      assertThatThrownBy(() -> cutOff.call(list(tenant))).hasMessage(TOO_OLD);
      assertThatThrownBy(() -> cutOff.call(execute(tenant, "bump"))).hasMessage(TOO_OLD);
    }
    assertThat(client(next, "main").post("/admin/verify", Map.of()).path("ok").asBoolean())
        .isTrue();
    deploy(next);
    await(() -> !cutOff.health().ok());
    assertThatThrownBy(this::startOld)
        .isInstanceOf(StartupException.class)
        .hasMessageContaining(TOO_OLD);
  }

  @Test
  void anEmbeddedDatabaseIsRaisedAtStartAndSaysSoEvenWithoutItsHead() throws Exception {
    Location location = Location.folder(folder.resolve("embedded"));
    try (DocketAssembly old = DocketAssembly.start(DocketSettings.of(location))) {
      old.call(ApplyDeployment.of(actor("t"), PROGRAM, "k"));
    }

    Process upgrade = next("upgrade", "--data=" + folder.resolve("embedded")).start();

    assertThat(upgrade.inputReader().lines())
        .contains("Format " + NextBuild.FORMAT + " is in force.");
    assertThat(upgrade.waitFor()).isZero();
    try (Connection connection = DataSources.of(location).getConnection()) {
      connection.createStatement().execute("drop table docket_head");
    }
    assertThatThrownBy(() -> DocketAssembly.start(DocketSettings.of(location))).hasMessage(TOO_OLD);
  }

  private Server startOld() {
    Server server =
        Server.startIsolated(
            Map.of(
                "docket.db", databases.get("main"),
                "docket.logs.east.db", databases.get("east"),
                "docket.data", folder.toString(),
                "docket.blueprint", folder.resolve("counting.yaml").toString(),
                "server.port", "0"));
    opened.push(server);
    rebalance(() -> balanced.add(server.url()));
    return server;
  }

  /** An old node without a heartbeat, as one that is frozen. */
  private DocketAssembly startCutOff() {
    DocketAssembly node =
        DocketAssembly.start(
            DocketSettings.of(Location.url(databases.get("main")))
                .withLog("east", Location.url(databases.get("east")))
                .with(Forwarding.OFF));
    opened.push(node);
    node.logs().all().forEach(log -> log.engine().lease().orElseThrow().close());
    return node;
  }

  private String startNext() throws IOException {
    ProcessBuilder command =
        next(
            "serve",
            "--data=" + folder,
            "--port=0",
            "--blueprint=" + folder.resolve("counting.yaml"));
    command.environment().put("DOCKET_DB", databases.get("main"));
    command.environment().put("DOCKET_LOGS_EAST_DB", databases.get("east"));
    Process process = command.start();
    opened.push(() -> process.destroyForcibly().waitFor());
    BufferedReader output = process.inputReader();
    String serving =
        output
            .lines()
            .peek(System.err::println)
            .filter(line -> line.startsWith("Docket is serving at "))
            .findFirst()
            .orElseThrow();
    new Thread(new FutureTask<>(() -> output.transferTo(Writer.nullWriter()))).start();
    String url = serving.substring(serving.indexOf("http"));
    rebalance(() -> balanced.add(url));
    return url;
  }

  private static ProcessBuilder next(String... arguments) {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    var command =
        new ProcessBuilder(java, "-Xmx256m", "-XX:TieredStopAtLevel=1", "-jar", nextJar.toString());
    command.command().addAll(List.of(arguments));
    command.environment().clear();
    return command.redirectErrorStream(true);
  }

  private void retire(Server server) {
    rebalance(() -> balanced.remove(server.url()));
    server.close();
  }

  private void rebalance(Runnable change) {
    balancer.writeLock().lock();
    change.run();
    balancer.writeLock().unlock();
  }

  /** Each log has a tenant of its name. No request is sent twice, and any failure ends a client. */
  private void startLoad(DocketAssembly docket) {
    for (String tenant : LOGS) {
      docket.directory().place(tenant, tenant);
      docket.call(execute(tenant, "create"));
      acknowledged.put(tenant, new AtomicLong());
    }
    for (String tenant : LOGS) {
      clients.add(CompletableFuture.runAsync(() -> load(tenant), work -> new Thread(work).start()));
    }
  }

  private void load(String tenant) {
    Map<String, ServerClient> byUrl = new HashMap<>();
    IntFunction<ServerClient> node =
        turn ->
            byUrl.computeIfAbsent(balanced.get(turn % balanced.size()), url -> client(url, tenant));
    for (int n = 1; loading; n++) {
      balancer.readLock().lock();
      try {
        bump(node.apply(n), n);
        acknowledged.get(tenant).set(n);
        assertThat(count(node.apply(n + 1))).isEqualTo(n);
      } finally {
        balancer.readLock().unlock();
      }
      LockSupport.parkNanos(Duration.ofMillis(10).toNanos());
    }
  }

  /** Waits for enough requests that the next build tries its new event twice in each log. */
  private void awaitRequests() {
    for (String tenant : LOGS) {
      long wanted = acknowledged.get(tenant).get() + 25;
      await(
          () -> {
            clients.forEach(client -> client.getNow(null));
            return acknowledged.get(tenant).get() >= wanted;
          });
    }
  }

  private static void bump(ServerClient client, int n) {
    Map<String, Object> command = Map.of("action", "desk.counter.identity.bump", "id", "c");
    client.post(
        "/actions/execute", Map.of("idempotencyKey", "k" + n, "commands", List.of(command)));
  }

  private static long count(ServerClient client) {
    return client.get("/entities/desk.counter/projections/list").at("/rows/0/n").asLong();
  }

  private static CommandResult upgrade(String url) {
    return CommandResult.in(Map.of("DOCKET_TOKEN", token("operations")), "upgrade", "--url", url);
  }

  private static void deploy(String url) {
    new DocketClient(URI.create(url), actor -> token("operations"))
        .call(
            ApplyDeployment.of(
                actor("operations"), PROGRAM.replace("default: 0", "default: 1"), "changed"));
  }

  private boolean hasNewEvent(String log) throws SQLException {
    return !select(
            log, "select count(*) from docket_block where types like '%" + NextBuild.EVENT + "%'")
        .equals("0");
  }

  private String shapeOfReceipts() throws SQLException {
    return select("east", "select shape from docket_read_model where name = 'receipts'");
  }

  private String select(String log, String statement) throws SQLException {
    try (Connection connection = DriverManager.getConnection(databases.get(log));
        ResultSet row = connection.createStatement().executeQuery(statement)) {
      row.next();
      return row.getString(1);
    }
  }

  private static ExecuteActions execute(String tenant, String verb) {
    return new ExecuteActions(
        actor(tenant),
        ActionRequest.of(ActionCommand.of("desk.counter.identity." + verb, "c", Map.of())));
  }

  private static RunQuery list(String tenant) {
    return new RunQuery(actor(tenant), QueryRequest.of("desk.counter", "list"));
  }

  private static ServerClient client(String url, String tenant) {
    return new ServerClient(url, token(tenant));
  }

  private static String token(String tenant) {
    return SharedKey.inFolder(folder).sign(actor(tenant), Instant.now().plusSeconds(600));
  }

  private static Actor actor(String tenant) {
    return Actor.of("mia", tenant, "clerk", Roles.ADMIN);
  }
}
