package dev.docket.testing.projection;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.docket.action.ActionCommand;
import dev.docket.action.ActionRecord;
import dev.docket.action.ActionRequest;
import dev.docket.action.ExecuteActions;
import dev.docket.identity.Actor;
import dev.docket.identity.Roles;
import dev.docket.internal.json.Json;
import dev.docket.internal.projection.engine.ProgressListener;
import dev.docket.internal.projection.history.HistoryReadModel;
import dev.docket.query.Aggregate;
import dev.docket.query.AsOf;
import dev.docket.query.QueryRecord;
import dev.docket.query.QueryRequest;
import dev.docket.query.RunQuery;
import java.time.Clock;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import tools.jackson.databind.node.ObjectNode;

/** The past answers as the present did then. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
public abstract class TimeTravelContract {
  private static final Instant START = Instant.parse("2026-03-02T09:00:00Z");

  /** Each projection but the one that is open to all allows {@code asOf}. */
  private static final String PROGRAM =
      DepotModel.PROGRAM_WITH_HISTORY.replace("[\"*\"], history: true,", "[\"*\"],");

  private final AtomicReference<Instant> now = new AtomicReference<>(START);
  private final Clock clock = ((InstantSource) now::get).withZone(ZoneOffset.UTC);
  private TestNode docket;
  private String tenant;

  private record Asked(Actor actor, QueryRequest request, QueryRecord answer) {}

  /** Starts a node on an empty store. */
  protected abstract TestNode startNode(Clock clock);

  @BeforeAll
  void start() {
    docket = startNode(clock);
    docket.deploy(PROGRAM);
  }

  @AfterAll
  void stop() {
    if (docket != null) {
      docket.close();
    }
  }

  @BeforeEach
  void enterNewTenant() {
    tenant = UUID.randomUUID().toString();
  }

  @Test
  void everyPastPositionGivesWhatTheLiveQueryGaveThen() {
    var random = new Random(6);
    var depot = new DepotModel(tenant, random);
    var queries = new RandomQueries(random, docket.program().blueprint());
    depot.fill(docket, 12);
    List<Asked> asked = new ArrayList<>();
    for (int step = 0; step < 70; step++) {
      depot.change(docket);
      QueryRequest request = queries.next();
      Actor actor = request.projection().equals("all") ? depot.clerk : auditor();
      asked.add(new Asked(actor, request, ask(actor, request)));
      if (step % 10 == 0) {
        assertRepeats(asked.get(random.nextInt(asked.size())));
      }
      if (step == 35) {
        docket.deploy(
            PROGRAM.replace(
                "  amount: {", "  note: {type: string, default: none}\n              amount: {"));
      }
    }
    assertThat(asked).filteredOn(one -> one.answer().page().next() != null).isNotEmpty();
    asked.forEach(this::assertRepeats);
  }

  @Test
  void aLivingRowShowsOnlyIfItPassedWhereThenAndPassesItNow() {
    var random = new Random(7);
    var depot = new DepotModel(tenant, random);
    depot.fill(docket, 20);
    List<Asked> asked = new ArrayList<>();
    for (String projection :
        List.of("mine", "others", "overdue", "regional", "others", "overdue")) {
      QueryRequest request = QueryRequest.of(DepotModel.ITEM, projection).limit(100);
      asked.add(new Asked(depot.clerk, request, ask(depot.clerk, request)));
      IntStream.range(0, 8).forEach(step -> depot.change(docket));
    }
    List<String> living = ids(ask(auditor(), QueryRequest.of(DepotModel.ITEM, "all").limit(100)));
    assertThat(asked).anyMatch(one -> one.answer().total() > 0);
    for (Asked one : asked) {
      List<String> visibleNow = ids(ask(one.actor(), one.request()));
      assertThat(
              ids(ask(one.actor(), one.request().at(new AsOf.Position(one.answer().position())))))
          .filteredOn(living::contains)
          .isEqualTo(ids(one.answer()).stream().filter(visibleNow::contains).toList());
    }
  }

  @Test
  void aDeletedRowIsJudgedAsItLastWas() {
    commit(
        command(DepotModel.KEEPER, "create", "mine", "login", "ann"),
        command(DepotModel.KEEPER, "create", "other", "login", "bob"));
    var then =
        new AsOf.Position(
            commit(item("kept"), item("deleted"), item("moved"), item("movedAndDeleted"))
                .position());
    commit(
        command(DepotModel.ITEM, "update", "moved", "keeper", "other"),
        command(DepotModel.ITEM, "update", "movedAndDeleted", "keeper", "other"));
    commit(
        ActionCommand.of("stock.item.delete", "deleted", Map.of()),
        ActionCommand.of("stock.item.delete", "movedAndDeleted", Map.of()));
    QueryRequest mine = QueryRequest.of(DepotModel.ITEM, "mine").at(then);

    assertThat(ids(ask(as("ann"), mine))).containsExactly("deleted", "kept");
    assertThat(ask(as("ann"), mine.limit(1)).total()).isEqualTo(2);
    assertThat(
            Json.tree(ask(as("ann"), mine.groupedBy(List.of(), Aggregate.count("n"))).rows().get(0))
                .get("n")
                .asInt())
        .isEqualTo(2);
    assertThat(ids(ask(as("bob"), mine))).isEmpty();
    assertThat(ids(ask(auditor(), mine))).hasSize(4);
  }

  @Test
  void aPositionInsideARecordShowsNoneOfIt() {
    long before = commit(command(DepotModel.REGION, "create", "first", "name", "a")).position();
    long after =
        commit(
                command(DepotModel.REGION, "create", "second", "name", "b"),
                command(DepotModel.REGION, "update", "first", "name", "c"))
            .position();

    for (long position = before; position < after; position++) {
      assertThat(names(new AsOf.Position(position))).containsExactly("a");
    }
    assertThat(names(new AsOf.Position(after))).containsExactly("b", "c");
    assertThat(names(new AsOf.Position(0))).isEmpty();
  }

  @Test
  void aTimeShowsWhatHadBeenRecordedByThen() {
    Instant first = clock.instant().plusSeconds(60);
    now.set(first);
    commit(command(DepotModel.REGION, "create", "r", "name", "a"));
    now.set(first.plusSeconds(60));
    commit(command(DepotModel.REGION, "update", "r", "name", "b"));

    assertThat(names(new AsOf.Time(first.minusNanos(1_000)))).isEmpty();
    assertThat(names(new AsOf.Time(first))).containsExactly("a");
    assertThat(names(new AsOf.Time(first.plusSeconds(60)))).containsExactly("b");
  }

  @Test
  void refusesAFuturePositionAndAProjectionWithoutHistory() {
    QueryRequest plain = QueryRequest.of(DepotModel.REGION, "names").at(new AsOf.Position(1));

    assertThatThrownBy(() -> names(new AsOf.Position(1L << 40)))
        .hasMessageContaining("the log runs from 0 to");
    assertThatThrownBy(() -> ask(as("ann"), plain)).hasMessageContaining("history: true");
    assertThat(ask(auditor(), plain).rows()).isEmpty();
  }

  @Test
  void answersAlikeAfterARebuildAndAfterItsTablesAreDropped() {
    var then =
        new AsOf.Position(
            commit(command(DepotModel.REGION, "create", "r", "name", "a")).position());
    commit(command(DepotModel.REGION, "update", "r", "name", "b"));
    assertThat(names(then)).containsExactly("a");

    docket.asyncModels().rebuild(HistoryReadModel.MODEL, ProgressListener.NONE);
    assertThat(names(then)).containsExactly("a");

    List<String> tables = docket.tables("docket_history");
    assertThat(tables).as("those of one edition").hasSize(3);
    tables.forEach(table -> docket.executeSql("drop table " + table));
    assertThat(names(then)).containsExactly("a");
  }

  /** The first two pages, the second by the cursor that the past gave. */
  private void assertRepeats(Asked asked) {
    QueryRequest past = asked.request().at(new AsOf.Position(asked.answer().position()));
    QueryRecord again = ask(asked.actor(), past);
    assertThat(again.rows()).as("%s", past.toJson()).isEqualTo(asked.answer().rows());
    assertThat(List.of(again.total(), again.position()))
        .isEqualTo(List.of(asked.answer().total(), asked.answer().position()));
    if (again.page().next() != null) {
      List<ObjectNode> both = new ArrayList<>(Json.trees(again.rows()));
      both.addAll(Json.trees(ask(asked.actor(), past.after(again.page().next())).rows()));
      assertThat(both)
          .isEqualTo(Json.trees(ask(asked.actor(), past.limit(2 * past.page().limit())).rows()));
    }
  }

  private ActionRecord commit(ActionCommand... commands) {
    ActionRecord record = docket.call(new ExecuteActions(as("ann"), ActionRequest.of(commands)));
    assertThat(record.error()).isNull();
    return record;
  }

  private List<String> names(AsOf asOf) {
    return Json.trees(ask(as("ann"), QueryRequest.of(DepotModel.REGION, "all").at(asOf)).rows())
        .stream()
        .map(row -> row.get("name").asString())
        .toList();
  }

  private QueryRecord ask(Actor actor, QueryRequest request) {
    return docket.call(new RunQuery(actor, request));
  }

  private Actor as(String id) {
    return Actor.of(id, tenant, "clerk");
  }

  private Actor auditor() {
    return Actor.of("auditor", tenant, Roles.AUDITOR);
  }

  private static ActionCommand item(String id) {
    return command(DepotModel.ITEM, "create", id, "keeper", "mine");
  }

  private static ActionCommand command(
      String entity, String verb, String id, String field, String value) {
    return ActionCommand.of(entity + "." + verb, id, Map.of(field, value));
  }

  private static List<String> ids(QueryRecord answer) {
    return Json.trees(answer.rows()).stream().map(row -> row.get("id").asString()).toList();
  }
}
