package dev.docket.testing.projection;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.action.ActionCommand;
import dev.docket.action.ActionRequest;
import dev.docket.action.ExecuteActions;
import dev.docket.api.Docket;
import dev.docket.identity.Actor;
import dev.docket.identity.Roles;
import dev.docket.internal.blueprint.model.EffectiveBlueprint;
import dev.docket.internal.blueprint.model.Entity;
import dev.docket.internal.deployment.Program;
import dev.docket.internal.json.Json;
import dev.docket.internal.log.LogFormat;
import dev.docket.internal.projection.engine.ProgressListener;
import dev.docket.internal.projection.engine.ReadSnapshot;
import dev.docket.internal.projection.instance.InstanceReadModel;
import dev.docket.internal.projection.instance.StoredInstances;
import dev.docket.internal.projection.query.QueryService;
import dev.docket.query.Aggregate;
import dev.docket.query.AsOf;
import dev.docket.query.Bucket;
import dev.docket.query.Filter;
import dev.docket.query.GroupKey;
import dev.docket.query.Grouping;
import dev.docket.query.Include;
import dev.docket.query.Operator;
import dev.docket.query.QueryLimits;
import dev.docket.query.QueryRecord;
import dev.docket.query.QueryRequest;
import dev.docket.query.RunQuery;
import dev.docket.query.Sort;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.node.ObjectNode;

/** What queries and the tables under them must do on any database. Seeds are fixed. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
public abstract class QueryContract {
  /** Raise it with -Ddocket.rounds for a longer search. */
  private static final int ROUNDS = Integer.getInteger("docket.rounds", 1);

  private static final String PROGRAM =
      "locale: " + QueryOracle.LOCALE + "\n" + DepotModel.PROGRAM_WITH_HISTORY;

  private static final Instant START = Instant.parse("2026-09-27T02:50:00Z");

  private final AtomicReference<Instant> now = new AtomicReference<>(START);
  private final Clock clock = ((InstantSource) now::get).withZone(ZoneOffset.UTC);
  protected TestNode docket;
  private EffectiveBlueprint program;

  /** Starts a node on an empty store. */
  protected abstract TestNode startNode(Clock clock);

  @BeforeAll
  void start() {
    docket = startNode(clock);
    docket.deploy(PROGRAM);
    program = docket.program().blueprint();
  }

  @AfterAll
  void stop() {
    if (docket != null) {
      docket.close();
    }
  }

  @Test
  void everyPageOfARandomQueryEqualsAPlainEvaluation() {
    for (int seed = 0; seed < ROUNDS; seed++) {
      var random = new Random(seed);
      var depot = new DepotModel("plain😀" + seed, random);
      depot.fill(docket, 36);
      IntStream.range(0, 25).forEach(step -> depot.change(docket));
      var queries = new RandomQueries(random, program);
      var end = new AsOf.Position(docket.store().read(ReadSnapshot::position));
      for (int i = 0; i < 200; i++) {
        QueryRequest request = i % 5 == 0 ? queries.next().at(end) : queries.next();
        assertAnswers(docket, depot, new RunQuery(queries.actor(depot.clerk.tenant()), request));
      }
    }
  }

  @Test
  void everyDefaultOrderHoldsOneRowAtATime() {
    var depot = new DepotModel("single", new Random(7));
    depot.fill(docket, 50);
    for (String projection : List.of("all", "ranked")) {
      assertAnswers(
          docket,
          depot,
          new RunQuery(depot.clerk, QueryRequest.of(DepotModel.ITEM, projection).limit(1)));
    }
  }

  @Test
  void cachedAndUncachedAnswersNeverDiffer() {
    assertCacheIsRight("cached", List.of(docket));
  }

  /** Writes through any of the nodes, and reads through the first. */
  protected void assertCacheIsRight(String tenant, List<Docket> nodes) {
    var random = new Random(11);
    var depot = new DepotModel(tenant, random);
    depot.fill(docket, 12);
    var queries = new RandomQueries(random, program);
    List<QueryRequest> requests = new ArrayList<>(Stream.generate(queries::next).limit(4).toList());
    QueryRequest regions = QueryRequest.of(DepotModel.REGION, "names");
    requests.add(
        regions.including(Include.of("keepers", "own").including(Include.of("items", "mine"))));
    requests.add(
        regions.where(Filter.any("keepers", "own", Filter.any("items", "others", null))).limit(1));
    program
        .entities()
        .forEach(
            (name, entity) ->
                entity
                    .projections()
                    .keySet()
                    .forEach(
                        projection -> requests.add(QueryRequest.of(name, projection).limit(8))));
    List<Actor> actors =
        List.of(
            depot.clerk,
            new Actor("b", tenant, List.of("clerk"), Map.of("tag", "a")),
            Actor.of("a", tenant, Roles.AUDITOR));
    var uncached = new QueryService(docket.store(), docket.asyncModels(), clock, 0);
    long hitsBefore = docket.queries().cacheStatistics().hits();
    for (int step = 0; step < 20 * ROUNDS; step++) {
      depot.change(SampleValues.pick(random, nodes));
      if (random.nextInt(4) == 0) {
        now.set(START.plus(random.nextInt(40), ChronoUnit.HOURS));
      }
      for (QueryRequest request : requests) {
        var query = new RunQuery(SampleValues.pick(random, actors), request);
        assertThat(docket.call(query)).as("%s", query).isEqualTo(uncached.run(query));
      }
    }
    requests.forEach(request -> assertAnswers(docket, depot, new RunQuery(depot.clerk, request)));
    assertThat(docket.queries().cacheStatistics().hits()).isGreaterThan(hitsBefore + 10);
    assertThat(uncached.cacheStatistics().hits()).isZero();
  }

  @Test
  void rebuiltTablesEqualTheLiveOnesEvenWithACacheOfOneRow() {
    var depot = new DepotModel("rebuilt", new Random(3));
    depot.fill(docket, 20);
    IntStream.range(0, 60).forEach(step -> depot.change(docket));
    List<Object> live = docket.store().read(snapshot -> contents(InstanceReadModel.in(snapshot)));

    docket.rebuilder().rebuild(List.of(InstanceReadModel.withCacheBytes(1)), ProgressListener.NONE);

    assertThat(
            docket.store().<List<Object>>read(snapshot -> contents(InstanceReadModel.in(snapshot))))
        .hasSizeGreaterThan(30)
        .isEqualTo(live);
    assertAnswers(
        docket, depot, new RunQuery(depot.clerk, QueryRequest.of(DepotModel.ITEM, "all").limit(7)));
  }

  @Test
  void aProjectorAnswersForItsPendingRowsAsTheTablesWillOnceTheyAreWritten() {
    var random = new Random(5);
    var depot = new DepotModel("pending", random);
    long start = docket.store().read(ReadSnapshot::position);
    depot.fill(docket, 10);
    IntStream.range(0, 80).forEach(step -> depot.change(docket));
    Program deployed = docket.program();

    long compared =
        docket
            .store()
            .runJob(
                connection -> {
                  var comparison = new ProjectorComparison(connection.sql(), deployed, "pending");
                  connection
                      .log()
                      .forEach(
                          start,
                          connection.log().head(),
                          LogFormat.CODEC.namesOf(InstanceReadModel.MODEL.events()),
                          entry ->
                              comparison.apply(
                                  LogFormat.CODEC.decode(entry), random.nextInt(20) == 0));
                  assertThat(
                          comparison.statementsForNewKey(
                              deployed.blueprint().entity(DepotModel.ITEM), "unused"))
                      .isZero();
                  return comparison.compared();
                });

    assertThat(compared).isGreaterThan(500);
  }

  @ParameterizedTest
  @ValueSource(strings = {"Europe/Berlin", "America/Sao_Paulo", "Australia/Lord_Howe", "-09:30"})
  void bucketsFollowTheProgramsZoneAtEveryMidnightAndChangeOfClocks(String name) {
    ZoneId zone = ZoneId.of(name);
    Actor clerk = Actor.of("a", "zone " + name, "clerk");
    List<Instant> edges = new ArrayList<>();
    for (int year : List.of(2, 1890, 1969, 2017, 2020, 2026, 2397, 2398, 5000, 9998)) {
      Instant newYear = LocalDate.of(year, 1, 1).atStartOfDay(zone).toInstant();
      edges.add(newYear);
      var change = zone.getRules().nextTransition(newYear);
      for (int i = 0; i < 2 && change != null; i++) {
        edges.add(change.getInstant());
        edges.add(
            change.getDateTimeAfter().toLocalDate().plusDays(1).atStartOfDay(zone).toInstant());
        change = zone.getRules().nextTransition(change.getInstant());
      }
    }
    List<Instant> times =
        edges.stream()
            .flatMap(edge -> Stream.of(edge.minusNanos(1_000), edge))
            .distinct()
            .sorted()
            .toList();
    List<ActionCommand> commands =
        times.stream()
            .map(time -> ActionCommand.of("stock.item.create", null, Map.of("seen", time)))
            .toList();
    assertThat(docket.call(new ExecuteActions(clerk, ActionRequest.of(commands))).error()).isNull();
    List<GroupKey> by = new ArrayList<>(List.of(GroupKey.of("seen")));
    Stream.of(Bucket.values())
        .forEach(bucket -> by.add(GroupKey.bucket("seen", bucket, bucket.name())));
    QueryRequest request =
        QueryRequest.of(DepotModel.ITEM, "all")
            .groupedBy(new Grouping(by, List.of(), null))
            .limit(1000);

    docket.deploy(PROGRAM.replace("Pacific/Apia", "'" + name + "'"));
    try {
      List<ObjectNode> rows = Json.trees(docket.call(new RunQuery(clerk, request)).rows());
      for (Bucket bucket : Bucket.values()) {
        assertThat(rows)
            .extracting(row -> row.get(bucket.name()).stringValue())
            .isEqualTo(times.stream().map(time -> QueryOracle.label(bucket, time, zone)).toList());
      }
    } finally {
      docket.deploy(PROGRAM);
    }
  }

  @Test
  void anAverageRoundsHalfToEven() {
    Actor clerk = Actor.of("a", "average", "clerk");
    List<ActionCommand> commands = new ArrayList<>();
    for (int total : List.of(1, 3, -1, -3)) {
      for (int i = 0; i < 128; i++) {
        commands.add(
            ActionCommand.of(
                "stock.item.create",
                null,
                Map.of("title", "" + total, "amount", i == 0 ? total : 0)));
      }
      assertThat(
              docket
                  .call(new ExecuteActions(clerk, ActionRequest.of(List.copyOf(commands))))
                  .error())
          .isNull();
      commands.clear();
    }
    QueryRequest means =
        QueryRequest.of(DepotModel.ITEM, "all")
            .groupedBy(List.of("title"), new Aggregate(Aggregate.Kind.AVG, "amount", "mean"));

    assertThat(
            Json.trees(docket.call(new RunQuery(clerk, means.sortedBy(Sort.asc("mean")))).rows()))
        .extracting(row -> row.get("mean").stringValue())
        .containsExactly("-0.023438", "-0.007812", "0.007812", "0.023438");
  }

  @Test
  void theLargestFilterThatTheLimitsAllowRuns() {
    var depot = new DepotModel("largest", new Random(13));
    depot.fill(docket, 8);
    List<Filter> parts = new ArrayList<>();
    parts.add(
        Filter.test(
            "code",
            Operator.IN,
            IntStream.range(0, QueryLimits.MAX_LISTED_VALUES).mapToObj(i -> "c" + i).toList()));
    while (parts.size() < QueryLimits.MAX_FILTER_PARTS - QueryLimits.MAX_FILTER_DEPTH + 1) {
      parts.add(Filter.test("keeper.name", Operator.STARTS_WITH, "n" + parts.size()));
    }
    Filter filter = new Filter.Or(parts);
    for (int depth = 2; depth < QueryLimits.MAX_FILTER_DEPTH; depth++) {
      filter = depth == 2 ? Filter.not(filter) : Filter.and(filter);
    }

    assertAnswers(
        docket,
        depot,
        new RunQuery(depot.clerk, QueryRequest.of(DepotModel.ITEM, "all").where(filter)));
  }

  @Test
  void duplicatesOfAProposedKeyAreCountedWithinEachTenant() {
    for (String place : List.of("one/a", "one/b", "one/c", "two/a")) {
      var create = ActionCommand.of("org.region.create", place, Map.of("name", "Twin"));
      docket.call(
          new ExecuteActions(
              Actor.of("a", place.substring(0, 3), "clerk"), ActionRequest.of(create)));
    }
    String yaml =
        PROGRAM.replace(
            "name: {type: string}",
            "name: {type: string}\n              twin: {type: string, unique: true, derive: \"has(self.name) && self.name == 'Twin' ? 'Twin' : self.id\"}");
    Program proposed = InMemoryNode.link(docket.program(), yaml);
    Entity region = proposed.blueprint().entity(DepotModel.REGION);

    StoredInstances.Duplicates found =
        docket
            .rebuilder()
            .exclusively(
                Duration.ZERO,
                lock ->
                    new StoredInstances(
                            lock.sql(),
                            docket
                                .rebuilder()
                                .fill(
                                    lock,
                                    List.of(InstanceReadModel.MODEL),
                                    proposed,
                                    ProgressListener.NONE)
                                .version(InstanceReadModel.MODEL),
                            proposed)
                        .duplicates(region, region.uniqueKeys().get(0)));

    assertThat(found)
        .isEqualTo(new StoredInstances.Duplicates(3, List.of("one/a", "one/b", "one/c")));
  }

  private List<Object> contents(StoredInstances stored) {
    List<Object> contents = new ArrayList<>(List.of(stored.state("rebuilt").lastNumber("item")));
    program
        .entities()
        .values()
        .forEach(
            entity ->
                stored.forEachWithTombstones(
                    entity, (tenant, row) -> contents.add(List.of(tenant, row))));
    return contents;
  }

  private void assertAnswers(TestNode node, DepotModel depot, RunQuery query) {
    QueryRequest request = QueryRequest.read(Json.parse(Json.text(query.request())));
    List<String> expected =
        new QueryOracle(depot, program, query.actor(), clock.instant()).rows(request);
    String asked = query.actor() + " " + request.toJson();
    List<String> found = new ArrayList<>();
    List<QueryRecord> pages = new ArrayList<>();
    long total =
        Math.min(expected.size(), requireNonNullElse(request.page().countUpTo(), Long.MAX_VALUE));
    String cursor = null;
    do {
      QueryRecord page =
          node.submit(new RunQuery(query.actor(), request.after(cursor)))
              .exceptionally(
                  failure -> {
                    throw new AssertionError(asked, failure);
                  })
              .join();
      assertThat(page.total()).as(asked).isEqualTo(total);
      assertThat(Json.trees(page.rows()))
          .as(asked)
          .hasSize(Math.min(request.page().limit(), expected.size() - found.size()));
      Json.trees(page.rows()).forEach(row -> found.add(row.toString()));
      pages.add(page);
      cursor = page.page().next();
    } while (cursor != null && found.size() < expected.size());
    assertThat(found).as(asked).isEqualTo(expected);
    assertThat(cursor).as(asked).isNull();
    if (pages.size() > 2) {
      List<QueryRecord> exported =
          node.queries().readAll(new RunQuery(query.actor(), request), Stream::toList);
      assertThat(exported).as(asked).isEqualTo(pages);
    }
  }
}
