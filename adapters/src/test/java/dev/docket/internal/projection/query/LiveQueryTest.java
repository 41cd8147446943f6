package dev.docket.internal.projection.query;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.docket.error.ErrorCode;
import dev.docket.error.Problem;
import dev.docket.error.RefusedException;
import dev.docket.fixtures.scenario.SettableClock;
import dev.docket.identity.Actor;
import dev.docket.internal.assembly.DocketAssembly;
import dev.docket.internal.store.DatabaseVendor;
import dev.docket.internal.store.TestDatabases;
import dev.docket.query.Aggregate;
import dev.docket.query.AsOf;
import dev.docket.query.GroupKey;
import dev.docket.query.Grouping;
import dev.docket.query.Include;
import dev.docket.query.QueryRecord;
import dev.docket.query.QueryRequest;
import dev.docket.query.RunQuery;
import dev.docket.query.WatchQuery;
import dev.docket.runtime.DocketSettings;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class LiveQueryTest {
  private static final String PROGRAM =
      """
      blueprint: shop
      roles: [clerk, boss]
      modules:
        s:
          entities:
            customer:
              facets:
                identity:
                  fields:
                    name: {type: string, personal: true}
                    orders: {type: collection, of: order, by: customer}
                  actions:
                    create: {roles: [clerk]}
                    erase: {roles: [clerk]}
              projections:
                list: {roles: [clerk], fields: [name], history: true}
            order:
              facets:
                identity:
                  fields:
                    customer: {type: ref, to: customer}
                    owner: {type: string}
                    amount: {type: integer}
                    due: {type: date}
                  actions:
                    create: {roles: [clerk]}
              projections:
                mine: {roles: [clerk], fields: [customer, amount], where: self.owner == actor.id}
                late: {roles: [clerk], fields: [due], where: self.due < today}
                dates: {roles: [clerk], fields: [due]}
                all: {roles: [boss], fields: [amount]}
      """;
  private static final QueryRequest MINE = QueryRequest.of("s.order", "mine");
  private static final QueryRequest CUSTOMERS = QueryRequest.of("s.customer", "list");

  private final SettableClock clock = new SettableClock(Instant.parse("2030-01-01T12:00:00Z"));
  private final Actor ann = Actor.of("ann", "t", "clerk");
  private final Actor boss = Actor.of("bea", "t", "boss");
  private DocketSettings settings;
  private RuntimeNode node;

  private final class Watch implements WatchQuery.Listener {
    final BlockingQueue<QueryRecord> answers = new LinkedBlockingQueue<>();
    final CompletableFuture<Problem> ended = new CompletableFuture<>();
    final WatchQuery.Opened opened;
    volatile CompletableFuture<?> delivery = CompletableFuture.completedFuture(null);
    final AtomicBoolean refusesOnce = new AtomicBoolean();

    Watch(Actor actor, QueryRequest request) {
      opened = node.call(new WatchQuery(actor, request));
    }

    Watch start() {
      opened.subscription().start(this);
      return this;
    }

    @Override
    public CompletableFuture<?> onAnswer(QueryRecord answer) {
      if (refusesOnce.getAndSet(false)) {
        throw ErrorCode.OVERLOADED.refusal("Not now.");
      }
      answers.add(answer);
      return delivery;
    }

    @Override
    public void onEnd(Problem problem) {
      ended.complete(problem);
    }

    QueryRecord next() throws InterruptedException {
      QueryRecord answer = answers.poll(30, SECONDS);
      assertThat(answer).isNotNull();
      return answer;
    }
  }

  private void start(DatabaseVendor vendor) {
    settings = DocketSettings.of(TestDatabases.create(vendor)).withClock(clock);
    node = new RuntimeNode(DocketAssembly.start(settings));
    node.deploy(PROGRAM);
    node.commit(ann, "s.customer.create", "c", Map.of("name", "Carla"));
  }

  @AfterEach
  void stop() {
    if (node != null) {
      node.close();
    }
  }

  private Watch watch(Actor actor, QueryRequest request) {
    return new Watch(actor, request).start();
  }

  private void order(RuntimeNode on, String owner, int amount) {
    on.commit(
        ann,
        "s.order.create",
        UUID.randomUUID().toString(),
        Map.of("customer", "c", "owner", owner, "amount", amount, "due", "2030-01-01"));
  }

  /** Writes orders that only the boss sees, and returns once some rounds have handled them. */
  private void writeHiddenOrders() throws InterruptedException {
    Watch all = watch(boss, QueryRequest.of("s.order", "all"));
    for (int i = 0; i < 3; i++) {
      order(node, "bob", 100);
      all.next();
    }
    all.opened.subscription().close();
  }

  @ParameterizedTest
  @EnumSource
  void pagesReportsAndNestedReadsFollowVisibleRowsAlone(DatabaseVendor vendor) throws Exception {
    start(vendor);
    List<QueryRequest> requests =
        List.of(
            MINE,
            MINE.groupedBy(List.of("customer"), Aggregate.sum("amount", "sum")),
            CUSTOMERS.including(Include.of("orders", "mine")));
    List<Watch> watches = requests.stream().map(request -> watch(ann, request)).toList();
    Watch elsewhere = watch(Actor.of("ann", "other", "clerk"), MINE);

    writeHiddenOrders();
    assertThat(watches).allMatch(watch -> watch.answers.isEmpty());

    order(node, "ann", 7);
    for (int i = 0; i < requests.size(); i++) {
      assertThat(watches.get(i).next())
          .isEqualTo(node.call(new RunQuery(ann, requests.get(i))))
          .satisfies(answer -> assertThat(answer.rows().toString()).contains(":7"));
    }
    assertThat(elsewhere.answers).isEmpty();
  }

  @Test
  void aWriteBeforeTheStartIsNotMissedAndASlowListenerGetsTheLatest() throws Exception {
    start(DatabaseVendor.H2);
    var watch = new Watch(ann, MINE);
    var slow = new CompletableFuture<Boolean>();
    watch.delivery = slow;
    order(node, "ann", 1);
    assertThat(watch.start().next().total()).isEqualTo(1);

    order(node, "ann", 2);
    writeHiddenOrders();
    order(node, "ann", 3);
    assertThat(watch.answers).isEmpty();
    watch.refusesOnce.set(true);
    slow.complete(true);

    assertThat(watch.next().total()).isEqualTo(3);
  }

  @Test
  void aWhereThatReadsTheClockIsFollowedWithNoWrite() throws Exception {
    start(DatabaseVendor.H2);
    order(node, "ann", 1);
    Watch late = watch(ann, QueryRequest.of("s.order", "late"));
    assertThat(late.opened.answer().total()).isZero();

    clock.set(Instant.parse("2030-01-02T00:00:00Z"));

    assertThat(late.next().total()).isOne();
  }

  @Test
  void agesAreFollowedWithNoWrite() throws Exception {
    start(DatabaseVendor.H2);
    order(node, "ann", 1);
    var byAge = Grouping.of(GroupKey.ages("due", "band", 1));
    Watch aged = watch(ann, QueryRequest.of("s.order", "dates").groupedBy(byAge));
    assertThat(aged.opened.answer().rows()).hasToString("[{\"band\":0}]");

    clock.set(Instant.parse("2030-01-02T00:00:00Z"));

    assertThat(aged.next().rows()).hasToString("[{\"band\":1}]");
  }

  @Test
  void aDeploymentChangesTheAnswerOrEndsTheQuery() throws Exception {
    start(DatabaseVendor.H2);
    order(node, "ann", 1);
    Watch mine = watch(ann, MINE);
    Watch all = watch(boss, QueryRequest.of("s.order", "all"));

    node.deploy(
        PROGRAM
            .replace("self.owner == actor.id", "self.owner != actor.id")
            .replace("all: {roles: [boss]", "all: {roles: [clerk]"));

    assertThat(mine.next().rows()).isEmpty();
    assertThat(all.ended.get(30, SECONDS).code()).isEqualTo("ACCESS_DENIED");
    node.close();
    assertThat(mine.ended.get(30, SECONDS).retryable()).isTrue();
  }

  @Test
  void anErasureReachesThePresentAndThePast() throws Exception {
    start(DatabaseVendor.H2);
    Watch present = watch(ann, CUSTOMERS);
    Watch past = watch(ann, CUSTOMERS.at(new AsOf.Position(present.opened.answer().position())));
    assertThat(past.opened.answer().rows().toString()).contains("Carla");

    node.commit(ann, "s.customer.erase", "c", Map.of());

    assertThat(present.next().rows().toString()).doesNotContain("Carla");
    assertThat(past.next().rows().toString()).doesNotContain("Carla");
  }

  @Test
  void anotherNodesWriteIsFollowedAndSoIsItsLoss() throws Exception {
    start(DatabaseVendor.POSTGRESQL);
    Watch mine = watch(ann, MINE);
    node.executeSql("create schema backup");
    forEachTable("current_schema", "create table backup.%1$I as table %1$I");

    try (var other = new RuntimeNode(DocketAssembly.start(settings))) {
      order(other, "ann", 1);
    }
    assertThat(mine.next().total()).isOne();

    forEachTable("'backup'", "delete from %1$I; insert into %1$I table backup.%1$I");
    assertThat(mine.next().total()).isZero();
  }

  private void forEachTable(String schema, String statement) {
    node.executeSql(
        """
        do $$ declare t text; begin
          for t in select tablename from pg_tables where schemaname = SCHEMA loop
            execute format('STATEMENT', t);
          end loop;
        end $$"""
            .replace("SCHEMA", schema)
            .replace("STATEMENT", statement));
  }

  @Test
  void anActorHasALimitedNumberAndClosingOneMakesRoom() {
    start(DatabaseVendor.H2);
    List<Watch> watches = new ArrayList<>();
    for (int i = 0; i < QueryWatcherRegistry.MAX_PER_ACTOR; i++) {
      watches.add(watch(ann, MINE));
    }

    assertThatThrownBy(() -> watch(ann, MINE))
        .isInstanceOfSatisfying(
            RefusedException.class,
            refused -> assertThat(refused.problem().code()).isEqualTo("OVERLOADED"));
    watch(Actor.of("bob", "t", "clerk"), MINE);
    watches.get(0).opened.subscription().close();
    watch(ann, MINE);
  }

  @ParameterizedTest
  @CsvSource({"0, 1", "24, 1", "25, 2", "99, 4", "100, 8", "2000, 128", "60000, 128"})
  void aCostlyQueryRunsLessOften(long runMs, long rounds) {
    assertThat(QueryWatcher.periodAfter(Duration.ofMillis(runMs).toNanos())).isEqualTo(rounds);
  }
}
