package dev.docket.faults;

import static dev.docket.testing.Polling.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.docket.action.ActionCommand;
import dev.docket.action.ActionRequest;
import dev.docket.action.ExecuteActions;
import dev.docket.api.Docket;
import dev.docket.bench.LocalPostgres;
import dev.docket.client.DocketClient;
import dev.docket.deployment.ApplyDeployment;
import dev.docket.error.StartupException;
import dev.docket.identity.Actor;
import dev.docket.identity.Roles;
import dev.docket.internal.assembly.DocketAssembly;
import dev.docket.internal.cli.CommandResult;
import dev.docket.internal.json.Json;
import dev.docket.internal.log.LogFormat;
import dev.docket.internal.node.forwarding.Forwarding;
import dev.docket.internal.store.DataSources;
import dev.docket.internal.token.SharedKey;
import dev.docket.jdbc.Location;
import dev.docket.maintenance.VerifyLog;
import dev.docket.query.QueryRequest;
import dev.docket.query.RunQuery;
import dev.docket.runtime.DocketSettings;
import dev.docket.runtime.NodeSettings;
import dev.docket.source.ProgramSource;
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
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * Nodes of this build, in this process, give way to a process of the {@link NextBuild}. Requests go
 * one at a time. {@link ClusterRun} does it under load.
 */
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
  private long bumps;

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
    while (!opened.isEmpty()) {
      opened.pop().close();
    }
  }

  @Test
  void bothBuildsServeTogetherAndTheNewFormatWaitsForTheLastOldNode() throws Exception {
    Shared.require(
        System.getenv("DOCKET_TEST_PG") != null,
        "set DOCKET_TEST_PG where PostgreSQL is installed, to share it between builds");
    var postgres = new LocalPostgres();
    opened.push(postgres);
    LOGS.forEach(log -> databases.put(log, postgres.newDatabase()));
    DocketAssembly first = startOld(NodeSettings.listening("127.0.0.1:0"));
    first.startDelivery();
    for (String tenant : LOGS) {
      first.directory().place(tenant, tenant);
      first.call(execute(tenant, "create"));
    }

    String url = startNext();
    Docket next = new DocketClient(URI.create(url), actor -> token(actor.tenant()));
    bump(next, first, 2);
    bump(first, next, 2);
    first.close();
    DocketAssembly returned = startOld(NodeSettings.DEFAULT);
    // The next build tries its new event twice in each log.
    bump(next, returned, 20);
    bump(returned, next, 2);
    assertThat(upgrade(url).err()).contains("cannot read format");
    assertThatThrownBy(() -> deploy(next)).hasMessageContaining("run docket upgrade");
    assertThat(LOGS).allSatisfy(log -> assertThat(hasNewEvent(log)).isFalse());
    assertThat(shapeOfReceipts()).isNotEqualTo("next");

    returned.close();
    DocketAssembly cutOff = startCutOff();
    assertThat(cutOff.call(list("east")).rows()).hasSize(1);
    assertThat(upgrade(url).out())
        .contains("Raised to format " + NextBuild.FORMAT + ": main, east");
    bump(next, next, 10);

    assertThat(shapeOfReceipts()).isEqualTo("next");
    for (String tenant : LOGS) {
      await(() -> hasNewEvent(tenant));
      assertThat(next.call(bumping(tenant, 1)).deduped()).isTrue();
      assertThatThrownBy(() -> cutOff.call(list(tenant))).hasMessage(TOO_OLD);
      assertThatThrownBy(() -> cutOff.call(execute(tenant, "bump"))).hasMessage(TOO_OLD);
    }
    assertThat(next.call(VerifyLog.by(actor("main"))).findings()).isEmpty();
    deploy(next);
    await(() -> !cutOff.health().ok());
    assertThatThrownBy(() -> startOld(NodeSettings.DEFAULT))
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

  private DocketAssembly startOld(Object setting) {
    DocketAssembly node =
        DocketAssembly.start(
            DocketSettings.of(Location.url(databases.get("main")))
                .withLog("east", Location.url(databases.get("east")))
                .with(setting));
    opened.push(node);
    node.deployFile(ProgramSource.ofText("counting.yaml", PROGRAM));
    return node;
  }

  /** An old node without a heartbeat, as one that is frozen. */
  private DocketAssembly startCutOff() {
    DocketAssembly node = startOld(Forwarding.OFF);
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
    return serving.substring(serving.indexOf("http"));
  }

  private static ProcessBuilder next(String... arguments) {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    var command =
        new ProcessBuilder(java, "-Xmx256m", "-XX:TieredStopAtLevel=1", "-jar", nextJar.toString());
    command.command().addAll(List.of(arguments));
    command.environment().clear();
    return command.redirectErrorStream(true);
  }

  /** Each log has a tenant of its name, whose counter one node bumps and the other reads. */
  private void bump(Docket writer, Docket reader, int times) {
    for (String tenant : LOGS) {
      LongStream.rangeClosed(bumps + 1, bumps + times)
          .forEach(n -> writer.call(bumping(tenant, n)));
      assertThat(Json.tree(reader.call(list(tenant))).at("/rows/0/n").asLong())
          .isEqualTo(bumps + times);
    }
    bumps += times;
  }

  private static ExecuteActions bumping(String tenant, long n) {
    return new ExecuteActions(actor(tenant), execute(tenant, "bump").request().withKey("k" + n));
  }

  private static CommandResult upgrade(String url) {
    return CommandResult.in(Map.of("DOCKET_TOKEN", token("operations")), "upgrade", "--url", url);
  }

  private static void deploy(Docket node) {
    node.call(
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

  private static String token(String tenant) {
    return SharedKey.inFolder(folder).sign(actor(tenant), Instant.now().plusSeconds(600));
  }

  private static Actor actor(String tenant) {
    return Actor.of("mia", tenant, "clerk", Roles.ADMIN);
  }
}
