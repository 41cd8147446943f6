package dev.docket.internal.projection.migration;

import static dev.docket.internal.projection.migration.Billing.ADMIN;
import static dev.docket.internal.projection.migration.Billing.INVOICE;
import static dev.docket.internal.projection.migration.Billing.PROGRAM;
import static dev.docket.internal.projection.migration.Billing.edited;
import static dev.docket.internal.projection.migration.Billing.invoice;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.assertj.core.api.Assertions.tuple;

import dev.docket.action.ActionRecord;
import dev.docket.action.ActionRequest;
import dev.docket.action.ExecuteActions;
import dev.docket.deployment.ApplyDeployment;
import dev.docket.deployment.BlueprintDiff;
import dev.docket.deployment.DataConflict;
import dev.docket.deployment.DeploymentResult;
import dev.docket.deployment.MigratedField;
import dev.docket.deployment.Restatement;
import dev.docket.error.ErrorCode;
import dev.docket.error.Problem;
import dev.docket.error.RefusedException;
import dev.docket.error.StartupException;
import dev.docket.identity.Actor;
import dev.docket.internal.assembly.Engine;
import dev.docket.internal.deployment.CopyDeployments;
import dev.docket.internal.deployment.ProgramVerifier;
import dev.docket.internal.json.Json;
import dev.docket.internal.projection.engine.ReadModelCatalog;
import dev.docket.internal.projection.engine.ReadSnapshot;
import dev.docket.internal.projection.migration.DeploymentStep.Kind;
import dev.docket.internal.store.Database;
import dev.docket.internal.store.DatabaseVendor;
import dev.docket.internal.store.TestDatabases;
import dev.docket.jdbc.Location;
import dev.docket.maintenance.VerifyLog;
import dev.docket.query.QueryRequest;
import dev.docket.query.Sort;
import dev.docket.runtime.DocketSettings;
import dev.docket.source.ProgramSource;
import dev.docket.testing.Polling;
import dev.docket.value.AnyValue;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.util.FileSystemUtils;

/** Each tenant is named as its log is, and starts with a client and an invoice of 100. */
class SeveralLogsDeploymentTest {
  private static final List<String> THREE_LOGS = List.of("main", "east", "west");
  private static final String NET = "net: {type: decimal, scale: 4, required: true}";

  /** It migrates values, restates others, hides a field and narrows a constraint. */
  private static final String NEXT =
      edited(
          NET,
          "net: {type: decimal, scale: 4, required: true, max: 500}\n"
              + "              twice: {type: decimal, scale: 4, migrate: old.net * 2}",
          "[net, vat,",
          "[net, twice, vat,",
          "item.net > 150}",
          "item.net > 50, restate: true}");

  @TempDir private Path folder;
  private List<String> logs = List.of("main", "east");
  private DocketSettings settings;
  private Billing billing;

  private void start(DatabaseVendor vendor) {
    start(log -> TestDatabases.create(vendor));
  }

  private void startReopenable(DatabaseVendor vendor) {
    start(log -> TestDatabases.reopenable(vendor, folder.resolve(log)));
  }

  private void start(Function<String, Location> location) {
    settings = DocketSettings.of(location.apply("main"));
    logs.stream().skip(1).forEach(log -> settings = settings.withLog(log, location.apply(log)));
    open();
    keepSlowAttempts();
    billing.docket.deployFile(file(PROGRAM));
    for (String tenant : logs) {
      billing.commitIn(
          tenant, Billing.command("b.client.create", "c"), invoice("create", "i", "100"));
    }
  }

  /** Recovery would otherwise abort an attempt that a slow machine is still running. */
  private void keepSlowAttempts() {
    engine("main")
        .sequencer()
        .registerDispatchInterceptor(
            messages ->
                (index, message) -> {
                  if (Billing.is(Kind.ABORT).test(message.getPayload())
                      && Thread.currentThread().getName().equals("docket-deployments")) {
                    throw ErrorCode.STORE_UNAVAILABLE.refusal("Refused by the test");
                  }
                  return message;
                });
  }

  private void open() {
    billing = new Billing(settings);
    logs.forEach(log -> billing.docket.directory().place(log, log));
  }

  @AfterEach
  void stop() {
    if (billing != null) {
      billing.close();
    }
  }

  @Test
  void allLogsGetOneHistoryAndTheAnswerCountsThemAll() {
    logs = THREE_LOGS;
    start(DatabaseVendor.H2);
    List<Long> before = positions();
    DeploymentResult planned = billing.dryRun(NEXT);
    assertThat(positions()).isEqualTo(before);

    var request = new ApplyDeployment(ADMIN, AnyValue.of(NEXT), false, 1L, "key");
    DeploymentResult result = billing.docket.call(request);

    assertThat(List.of(planned, result))
        .allSatisfy(
            each -> {
              assertThat(each.migrated()).extracting(MigratedField::count).containsExactly(3L);
              assertThat(each.restated()).extracting(Restatement::count).containsExactly(3L);
            });
    assertThat(billing.docket.call(request).deduped()).isTrue();
    assertEverywhere(2);
    assertThat(logs).allSatisfy(log -> assertThat(twice(log)).containsExactly("200.0000"));

    DeploymentResult hidden =
        billing.dryRun(
            Billing.edit(
                NEXT,
                "twice: {type: decimal, scale: 4, migrate: old.net * 2}",
                "twice: {retired: true}",
                "twice, ",
                ""));
    assertThat(hidden.diff().hidden()).extracting(BlueprintDiff.Hidden::count).containsExactly(3L);
  }

  @Test
  void aRollbackReachesAllLogs() {
    start(DatabaseVendor.H2);
    billing.deploy(edited(NET, NET + "\n              extra: {type: string}"));

    assertThat(billing.deploy(PROGRAM).rollbackTo()).isEqualTo(1);
    assertEverywhere(3);
  }

  @Test
  void badDataNamesEachLogThatHasItAndChangesNone() {
    logs = THREE_LOGS;
    start(DatabaseVendor.H2);
    billing.commitIn("east", invoice("create", "large", "900"));
    billing.commitIn("west", invoice("create", "larger", "901"));
    List<Long> before = positions();

    assertThat(Billing.conflicts(() -> billing.deploy(NEXT)))
        .extracting(DataConflict::log, DataConflict::ids)
        .containsExactly(tuple("east", List.of("large")), tuple("west", List.of("larger")));
    assertThat(positions()).isEqualTo(before);
  }

  @ParameterizedTest
  @CsvSource({"west, PROMISE", "main, COMMIT"})
  void aBadWriteAtTheLastMomentReleasesTheLogsThatHavePromised(String log, Kind step) {
    logs = THREE_LOGS;
    start(DatabaseVendor.H2);
    before(log, step, () -> billing.commitIn(log, invoice("create", "late", "900")));

    assertThat(Billing.conflicts(() -> billing.deploy(NEXT)))
        .extracting(DataConflict::log)
        .containsExactly(log);
    assertEverywhere(1);
    billing.commitIn("east", invoice("create", "large", "900"));
  }

  @Test
  void aWriteAfterThePromiseWaitsAndMeetsTheNewProgram() {
    start(DatabaseVendor.POSTGRESQL);
    List<CompletableFuture<ActionRecord>> held = new CopyOnWriteArrayList<>();
    before("east", Kind.PROMISE, () -> billing.commitIn("east", invoice("update", "i", "7")));
    before(
        "main",
        Kind.COMMIT,
        () -> {
          held.add(create("east", "large", "900"));
          held.add(create("east", "small", "9"));
        });

    billing.deploy(NEXT);

    assertThat(held.get(0).join().error().code()).isEqualTo("PAYLOAD_INVALID");
    assertThat(held.get(1).join().error()).isNull();
    assertThat(twice("east")).containsExactly("14.0000", "");
    assertVerifies();
    assertEverywhere(2);
  }

  @Test
  void anAbortIsNeverOvertakenByItsAttemptsDecision() {
    start(DatabaseVendor.H2);
    before(
        "main",
        Kind.COMMIT,
        () -> {
          settle("east");
          billing.commitIn("east", invoice("create", "large", "900"));
        });

    assertThat(Billing.conflicts(() -> billing.deploy(NEXT)))
        .extracting(DataConflict::log)
        .containsExactly("east");
    assertEverywhere(1);
  }

  @ParameterizedTest
  @CsvSource({"H2, main, COMMIT, 1", "POSTGRESQL, east, COPY, 2"})
  void afterAKillTheNextNodeSettlesItAndTheRequestCanBeSentAgain(
      DatabaseVendor vendor, String log, Kind step, long generation) {
    startReopenable(vendor);
    ApplyDeployment request = killedBefore(log, step);

    open();
    settle("east");

    assertEverywhere(generation);
    assertThat(billing.docket.call(request).deduped()).isEqualTo(generation == 2);
    assertEverywhere(2);
    assertThat(logs).allSatisfy(each -> assertThat(twice(each)).containsExactly("200.0000"));
    assertVerifies();
  }

  @Test
  void anAttemptThatNobodyDecidesIsAbortedAndWritesGoOn() {
    startReopenable(DatabaseVendor.H2);
    killedBefore("main", Kind.COMMIT);

    open();

    Polling.await(() -> catalog("east").prepared() == null);
    billing.commitIn("east", invoice("create", "large", "900"));
    assertEverywhere(1);
  }

  @Test
  void preparedTablesThatWereDroppedAreFilledAgain() throws SQLException {
    start(DatabaseVendor.POSTGRESQL);
    killedBefore("east", Kind.COPY);
    try (Database east = Database.open(settings.logs().get("east"));
        Connection connection = east.dedicated(List.of())) {
      east.sql(connection).execute("drop table docket_read_model");
      connection.commit();
    }

    open();

    assertEverywhere(2);
    assertThat(twice("east")).containsExactly("200.0000");
    assertVerifies();
  }

  @Test
  void aLogThatIsDownIsNamedAndStopsOnlyAChangedFile() {
    logs = THREE_LOGS;
    start(DatabaseVendor.H2);
    engine("west").sequencer().close();

    Problem problem =
        catchThrowableOfType(RefusedException.class, () -> billing.deploy(NEXT)).problem();

    assertThat(problem.retryable()).isTrue();
    assertThat(problem.message()).contains("log west");
    assertThat(catalog("main").program().generation()).isEqualTo(1);
    billing.commitIn("east", invoice("create", "small", "9"));
    billing.docket.deployFile(file(PROGRAM));
    assertThatThrownBy(() -> billing.docket.deployFile(file(NEXT)))
        .isInstanceOf(StartupException.class)
        .hasMessageContaining("log west");
  }

  @Test
  void aConnectionThatIsLostWhileALogPreparesIsAnOutageOfThatLog() {
    start(DatabaseVendor.POSTGRESQL);
    String endLockHolder =
        "select pg_terminate_backend(pid, 60000) from pg_locks join pg_database d on d.oid = database"
            + " where locktype = 'advisory' and mode = 'ExclusiveLock' and datname = current_database()";
    before(
        "main",
        Kind.APPEND,
        () -> engine("east").store().read(snapshot -> snapshot.sql().fetch(endLockHolder)));

    Problem problem =
        catchThrowableOfType(RefusedException.class, () -> billing.deploy(NEXT)).problem();

    assertThat(problem.code()).isEqualTo("STORE_UNAVAILABLE");
    assertThat(problem.details().text("log")).isEqualTo("east");
    assertEverywhere(1);
  }

  @Test
  void aLogThatIsAddedLaterGetsTheWholeHistory() {
    startReopenable(DatabaseVendor.H2);
    billing.deploy(NEXT);
    billing.close();
    settings = settings.withLog("north", Location.memory());

    open();

    assertThat(history("north")).hasSize(2).isEqualTo(history("main"));
    billing.docket.directory().place("north", "north");
    billing.commitIn("north", Billing.command("b.client.create", "c"), invoice("create", "i", "1"));
    assertVerifies();
  }

  @Test
  void aLogThatAnotherNodeAddsAtTheLastMomentIsNotLeftOut() {
    settings = DocketSettings.of(TestDatabases.create(DatabaseVendor.POSTGRESQL));
    billing = new Billing(settings);
    billing.deploy(PROGRAM);
    billing.race(() -> new Billing(settings.withLog("east", Location.memory())).close());

    assertThatThrownBy(() -> billing.deploy(NEXT)).hasMessageContaining("without the log east");
    assertThat(catalog("main").program().generation()).isEqualTo(1);
  }

  @Test
  void aLogThatIsRestoredToAnEarlierGenerationIsMigratedAgain() throws IOException {
    startReopenable(DatabaseVendor.H2);
    billing.close();
    FileSystemUtils.copyRecursively(folder.resolve("east"), folder.resolve("backup"));
    open();
    billing.deploy(NEXT);
    billing.close();
    settings = settings.withLog("east", Location.folder(folder.resolve("backup")));

    open();

    assertEverywhere(2);
    assertThat(twice("east")).containsExactly("200.0000");
    assertVerifies();
  }

  @Test
  void nodesThatStartTogetherDeployTheirFileOnce() {
    start(DatabaseVendor.POSTGRESQL);
    try (var other = new Billing(settings)) {
      var there = CompletableFuture.runAsync(() -> other.docket.deployFile(file(NEXT)));
      billing.docket.deployFile(file(NEXT));
      there.join();
    }

    assertEverywhere(2);
  }

  /** Stops all of the node's writers before a step, so that it can do nothing more. */
  private ApplyDeployment killedBefore(String log, Kind step) {
    var request = ApplyDeployment.of(ADMIN, NEXT, "killed");
    engine(log)
        .sequencer()
        .registerDispatchInterceptor(
            messages ->
                (index, message) -> {
                  if (Billing.is(step).test(message.getPayload())) {
                    logs.forEach(each -> engine(each).sequencer().close());
                  }
                  return message;
                });
    assertThat(catchThrowableOfType(RefusedException.class, () -> billing.docket.call(request)))
        .matches(refused -> refused.problem().retryable());
    billing.close();
    return request;
  }

  private void assertEverywhere(long generation) {
    for (String log : logs) {
      assertThat(catalog(log).prepared()).as(log).isNull();
      assertThat(history(log)).as(log).hasSize((int) generation).isEqualTo(history("main"));
    }
  }

  private void assertVerifies() {
    assertThat(billing.docket.call(VerifyLog.by(ADMIN)).findings()).isEmpty();
  }

  private void settle(String log) {
    var follower =
        new DeploymentFollower(
            billing.docket.logs().main().deployments().participant(),
            billing.docket.logs().get(log).deployments().participant());
    follower.follow().ifPresent(follower::settle);
  }

  private void before(String log, Kind step, Runnable action) {
    Billing.before(engine(log), Billing.is(step), action);
  }

  private CompletableFuture<ActionRecord> create(String tenant, String id, String net) {
    return billing.docket.submit(
        new ExecuteActions(
            Actor.of("mia", tenant, "clerk"), ActionRequest.of(invoice("create", id, net))));
  }

  private List<String> twice(String tenant) {
    return billing.column(
        Actor.of("mia", tenant, "clerk"),
        QueryRequest.of(INVOICE, "list").sortedBy(Sort.asc("id")),
        "twice");
  }

  private List<CopyDeployments.Decided> history(String log) {
    return engine(log).store().read(snapshot -> DeploymentHistory.decided(snapshot.log(), 1, 99));
  }

  private List<Long> positions() {
    return logs.stream().map(log -> engine(log).store().read(ReadSnapshot::position)).toList();
  }

  private ReadModelCatalog catalog(String log) {
    return engine(log).store().read(ReadSnapshot::catalog);
  }

  private Engine engine(String log) {
    return billing.docket.logs().get(log).engine();
  }

  private static ProgramSource file(String program) {
    return ProgramVerifier.source(Json.tree(program));
  }
}
