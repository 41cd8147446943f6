package dev.docket.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.action.ActionCommand;
import dev.docket.action.ActionRecord;
import dev.docket.action.ActionRequest;
import dev.docket.action.ExecuteActions;
import dev.docket.action.Status;
import dev.docket.bench.LocalPostgres;
import dev.docket.fixtures.SamplePrograms;
import dev.docket.identity.Actor;
import dev.docket.jdbc.Location;
import dev.docket.query.QueryRecord;
import dev.docket.query.QueryRequest;
import dev.docket.query.RunQuery;
import dev.docket.runtime.DocketRuntime;
import dev.docket.runtime.DocketSettings;
import dev.docket.testing.Shared;
import java.sql.Connection;
import java.sql.DriverManager;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jooq.DSLContext;
import org.jooq.impl.DSL;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** PostgreSQL shows a commit that no replica has, once its wait for one is cut short. */
@Timeout(120)
class UnconfirmedCommitTest {
  private static final String WAITING = "from pg_stat_activity where wait_event = 'SyncRep'";

  private static LocalPostgres postgres;
  private static Connection connection;
  private static DSLContext sql;
  private static DocketRuntime writer;
  private static DocketRuntime reader;

  @BeforeAll
  static void start() throws Exception {
    Shared.require(
        System.getenv("DOCKET_TEST_PG") != null,
        "set DOCKET_TEST_PG where PostgreSQL is installed, to make it wait for a replica");
    postgres = new LocalPostgres();
    String url = postgres.newDatabase();
    connection = DriverManager.getConnection(url);
    sql = DSL.using(connection);
    writer = DocketRuntime.start(DocketSettings.of(Location.url(url)));
    writer.deployFile(SamplePrograms.ledger());
    reader = DocketRuntime.start(DocketSettings.of(Location.url(url)));
  }

  @AfterEach
  void stopWaiting() {
    waitFor("");
  }

  @AfterAll
  static void stop() throws Exception {
    if (reader != null) {
      reader.close();
      writer.close();
      connection.close();
      postgres.close();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"pg_cancel_backend", "pg_terminate_backend"})
  void noAnswerRetryOrQueryShowsItUntilItIsConfirmed(String interruption) {
    Actor teller = Actor.of("tess", interruption, "teller", "manager");
    writer.call(create(teller, "first"));
    var query = new RunQuery(teller, QueryRequest.of("crm.customer", "list"));
    assertThat(reader.call(query).total()).isOne();
    long before = head();
    waitFor("absent");

    CompletableFuture<ActionRecord> answer = begin(() -> writer.call(create(teller, "second")));
    BoundedWait.await("the commit to wait", () -> waiting() > 0);
    sql.fetch("select " + interruption + "(pid) " + WAITING);
    BoundedWait.await("the commit to show", () -> head() > before);
    CompletableFuture<ActionRecord> retry = begin(() -> reader.call(create(teller, "second")));
    CompletableFuture<QueryRecord> page = begin(() -> reader.call(query));
    List<CompletableFuture<?>> all = List.of(answer, retry, page);
    BoundedWait.await(
        "both nodes to wait", () -> waiting() >= 2 || all.stream().anyMatch(each -> each.isDone()));

    assertThat(all).noneMatch(CompletableFuture::isDone);
    waitFor("");
    assertThat(answer.join().status()).isEqualTo(Status.COMMITTED);
    assertThat(retry.join().recordId()).isEqualTo(answer.join().recordId());
    assertThat(page.join().total()).isEqualTo(2);
  }

  private static ExecuteActions create(Actor actor, String name) {
    return new ExecuteActions(
        actor,
        ActionRequest.of(ActionCommand.of("crm.customer.create", name, Map.of("name", name)))
            .withKey(name));
  }

  private static <T> CompletableFuture<T> begin(Supplier<T> call) {
    return CompletableFuture.supplyAsync(call, task -> new Thread(task).start());
  }

  /** The checkpointer passes the setting on, so a checkpoint follows it. */
  private static void waitFor(String replica) {
    sql.execute("alter system set synchronous_standby_names = '" + replica + "'");
    sql.fetch("select pg_reload_conf()");
    BoundedWait.await(
        "the setting", () -> replica.equals(sql.fetchValue("show synchronous_standby_names")));
    sql.execute("checkpoint");
  }

  private static long head() {
    return (Long) sql.fetchValue("select position from docket_head");
  }

  private static long waiting() {
    return (Long) sql.fetchValue("select count(*) " + WAITING);
  }
}
