package dev.docket.testing.projection;

import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.identity.Actor;
import dev.docket.internal.deployment.Program;
import dev.docket.internal.json.Json;
import dev.docket.internal.projection.engine.ProgressListener;
import dev.docket.internal.projection.engine.VerifiableReadModel;
import dev.docket.internal.projection.instance.InstanceReadModel;
import dev.docket.internal.projection.verification.ProjectionCheck;
import dev.docket.proof.Finding;
import dev.docket.query.Aggregate;
import dev.docket.query.AsOf;
import dev.docket.query.Filter;
import dev.docket.query.Operator;
import dev.docket.query.QueryRecord;
import dev.docket.query.QueryRequest;
import dev.docket.query.RunQuery;
import dev.docket.query.Sort;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** How text is searched and ordered on any database. Each test has a tenant of its own. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
public abstract class TextContract {
  private static final String PROGRAM =
      """
      blueprint: people
      roles: [clerk, guest]
      modules:
        crm:
          entities:
            town:
              facets:
                identity:
                  fields: {name: {type: string}}
                  actions: {create: {roles: [clerk]}, update: {roles: [clerk]}}
            person:
              indexes: [[first]]
              facets:
                identity:
                  fields:
                    first: {type: string, maxLength: 50000}
                    last: {type: string}
                    note: {type: string, maxLength: 50000}
                    maiden: {type: string, personal: true}
                    number: {type: integer}
                    town: {type: ref, to: crm.town}
                  actions:
                    create: {roles: [clerk]}
                    update: {roles: [clerk]}
                    delete: {roles: [clerk]}
                    erase: {roles: [clerk]}
              projections:
                all:
                  roles: [clerk]
                  fields: [first, last, maiden, note, number, town.name]
                  search: [first, last, maiden, note, number, town.name]
                  history: true
                some: {roles: [guest], where: self.number > 10, fields: [first], search: [first]}
      """;
  private static final QueryRequest ALL = QueryRequest.of("crm.person", "all");

  private TestNode node;
  private Actor clerk;
  private int tenants;

  /** Starts a node on an empty store. */
  protected abstract TestNode startNode();

  @BeforeAll
  void start() {
    node = startNode();
    node.deploy(PROGRAM);
  }

  @BeforeEach
  void enterTenant() {
    clerk = Actor.of("c", "t" + ++tenants, "clerk", "guest");
  }

  @AfterAll
  void stop() {
    if (node != null) {
      node.close();
    }
  }

  @ParameterizedTest
  @CsvSource({
    "francois, a",
    "FRANÇOIS, a",
    "ancoi, a",
    "izmir, a",
    "'  ann   lee ', b",
    "lee ann, b",
    "ann, bc",
    "e, abc",
    "ann izmir, ''",
    "annlee, ''",
    "' ', abc",
    "soren lodz, c",
    "東京, c",
    "234, b",
    "d’arc o'neil, a",
    "%, ''",
    "schlegelsteinhausenberger, c",
    "schlegelsteinhausenbergex, ''"
  })
  void eachWordMustOccurInOneOfTheFields(String search, String ids) {
    node.commit(clerk, "crm.town.create", "t", Map.of("name", "İzmir"));
    create("a", Map.of("first", "François", "last", "Roche", "note", "d'Arc O’Neil", "town", "t"));
    create("b", Map.of("first", "Ann", "last", "Lee", "number", 12345));
    create(
        "c",
        Map.of(
            "first",
            "Søren Johann",
            "last",
            "Wolfeschlegelsteinhausenbergerdorff",
            "note",
            "Łódź 東京都"));

    assertThat(ids(ALL.searching(search))).isEqualTo(ids);
  }

  @Test
  void aSearchFollowsChangesAndFindsThePastAsOfThen() {
    node.commit(clerk, "crm.town.create", "t", Map.of("name", "Köln"));
    create("b", Map.of("first", "Zoë"));
    var then = new AsOf.Position(create("a", Map.of("first", "Zoë", "town", "t")));
    node.commit(clerk, "crm.person.update", "a", Map.of("first", "Chloë"));
    node.commit(clerk, "crm.town.update", "t", Map.of("name", "Ulm"));
    node.commit(clerk, "crm.person.delete", "b", Map.of());

    assertThat(List.of("zoe", "koln", "chloe ulm"))
        .map(text -> ids(ALL.searching(text)))
        .containsExactly("", "", "a");
    assertThat(List.of("zoe", "koln", "chloe"))
        .map(text -> ids(ALL.searching(text).at(then)))
        .containsExactly("ab", "a", "");
    assertThat(postings()).as("chloe, hloe, loe and ulm").isEqualTo(4);
  }

  @Test
  void aTextTooLongToIndexHasOneTermAndIsSearchedWhole() {
    create("a", Map.of("note", "word ".repeat(5_000) + "aiguillé"));
    create("b", Map.of("note", "word"));

    assertThat(ids(ALL.searching("aiguille"))).isEqualTo("a");
    assertThat(ids(ALL.searching("word"))).isEqualTo("ab");
    assertThat(postings()).as("the long text, word and ord").isEqualTo(3);
  }

  @Test
  void aSearchReadsOnlyWhatItsIndexGivesAndTheIndexIsVerifiedAndRebuilt() {
    long first = create("a", Map.of("first", "Ann"));
    create("b", Map.of("first", "Ann"));
    assertThat(verify()).isEmpty();
    termTables()
        .forEach(
            table ->
                node.executeSql(
                    "delete from %s where tenant = '%s' and segment <= %s"
                        .formatted(table, clerk.tenant(), first)));

    assertThat(ids(ALL.searching("ann"))).isEqualTo("b");
    assertThat(verify().orElseThrow().message()).contains("_terms differs from the log");
    node.rebuilder().rebuild(List.of(InstanceReadModel.MODEL), ProgressListener.NONE);
    assertThat(ids(ALL.searching("ann"))).isEqualTo("ab");
  }

  @ParameterizedTest
  @ValueSource(strings = {"postings = postings || substring(bound, 1, 1)", "postings = null"})
  void aMalformedPageIsAFinding(String damage) {
    create("a", Map.of("first", "Ann"));
    termTables().forEach(table -> node.executeSql("update " + table + " set " + damage));

    assertThat(verify().orElseThrow().message()).contains("_terms differs from the log");
    node.rebuilder().rebuild(List.of(InstanceReadModel.MODEL), ProgressListener.NONE);
  }

  @Test
  void anErasedValueLeavesTheIndex() {
    create("a", Map.of("first", "Ann", "maiden", "Müller"));
    assertThat(postings()).isEqualTo(5);

    node.commit(clerk, "crm.person.erase", "a", Map.of());

    assertThat(postings()).isEqualTo(1);
    assertThat(verify()).isEmpty();
  }

  /** Some 60 terms a note, so that segments are merged twice over and their pages split. */
  @Test
  void theIndexFollowsRandomChangesThroughMergesAndSplits() {
    var random = new Random(7);
    Map<String, String> notes = new TreeMap<>();
    for (int step = 0; step < 200; step++) {
      String note = "common " + letters(random, random.nextInt(9) == 0 ? 1_200 : 60);
      String id = "<%03d>".formatted(random.nextInt(3) == 0 ? random.nextInt(step + 1) : step);
      if (!notes.containsKey(id)) {
        create(id, Map.of("note", note));
      } else {
        note = random.nextInt(4) == 0 ? "" : note;
        node.commit(clerk, "crm.person.update", id, Map.of("note", note));
      }
      notes.put(id, note);
    }

    Stream<String> words = IntStream.range(0, 15).mapToObj(n -> letters(random, 3 + n % 5));
    Stream.concat(Stream.of("common"), words)
        .forEach(
            word ->
                assertThat(ids(ALL.searching(word)))
                    .as(word)
                    .isEqualTo(
                        notes.keySet().stream()
                            .filter(id -> notes.get(id).contains(word))
                            .collect(Collectors.joining())));
    assertThat(verify()).isEmpty();
    notes.keySet().forEach(id -> node.commit(clerk, "crm.person.delete", id, Map.of()));
    assertThat(postings()).isZero();
  }

  private static String letters(Random random, int count) {
    return random.ints(count, 'a', 'e').mapToObj(Character::toString).collect(Collectors.joining());
  }

  @Test
  void aTotalIsExactUnlessTheRequestStopsIt() {
    List.of("a", "b", "c", "d").forEach(id -> create(id, Map.of("first", "Ann")));
    node.commit(clerk, "crm.person.delete", "d", Map.of());

    for (QueryRequest request : List.of(ALL, ALL.limit(1), ALL.searching("ann").limit(1))) {
      assertThat(run(request).total()).isEqualTo(3);
      assertThat(List.of(0, 2, 9))
          .map(most -> run(QueryRequest.read(request.countingUpTo(most).toJson())).total())
          .containsExactly(0L, 2L, 3L);
    }
  }

  @Test
  void aHiddenFieldOrRowNeverMatches() {
    create("a", Map.of("first", "Ann", "number", 11, "note", "secret"));
    create("b", Map.of("first", "Ann secret", "number", 1));
    QueryRequest some = QueryRequest.of("crm.person", "some");

    assertThat(run(some.searching("secret")).total()).isZero();
    assertThat(ids(some.searching("ann"))).isEqualTo("a");
  }

  @ParameterizedTest
  @CsvSource({"first, 0", "last, 0", "first, 200", "last, 9000"})
  void sortsRangesAndGroupsFollowTheCollation(String field, int sharedLength) {
    String shared = "x".repeat(sharedLength);
    Map.of("a", "Frank", "b", "Émile", "c", "edward", "d", "Edward")
        .forEach((id, name) -> create(id, Map.of(field, shared + name)));
    QueryRequest ascending = ALL.sortedBy(Sort.asc(field)).limit(1);

    assertThat(ids(ascending)).isEqualTo("cdba");
    assertThat(ids(ascending.sortedBy(new Sort(field, true)))).isEqualTo("abcd");
    assertThat(ids(ascending.where(Filter.test(field, Operator.LT, shared + "f"))))
        .isEqualTo("cdb");
    assertThat(Json.trees(run(ALL.groupedBy(List.of(field))).rows()))
        .map(row -> row.get(field).asString().substring(sharedLength))
        .containsExactly("Edward", "edward", "Émile", "Frank");
    assertThat(
            run(ALL.groupedBy(List.of(), new Aggregate(Aggregate.Kind.MAX, field, "last_one")))
                .rows()
                .get(0)
                .text("last_one"))
        .isEqualTo(shared + "Frank");
  }

  @Test
  void textsThatDifferOnlyPastTheirKeysStillSortAndPage() {
    String shared = "x".repeat(12_000);
    Map.of("a", "y", "b", shared + "C", "c", shared + "b", "d", shared + "B", "e", "x")
        .forEach((id, name) -> create(id, Map.of("first", name)));

    assertThat(ids(ALL.sortedBy(Sort.asc("first")).limit(1))).isEqualTo("ecdba");
  }

  @Test
  void aNewLocaleReordersThePresentAndThePast() {
    create("a", Map.of("first", "Zorn"));
    var then = new AsOf.Position(create("b", Map.of("first", "Åberg")));
    QueryRequest sorted = ALL.sortedBy(Sort.asc("first"));
    assertThat(List.of(ids(sorted), ids(sorted.at(then)))).containsOnly("ba");

    node.deploy("locale: sv\n" + PROGRAM);
    List<String> swedish = List.of(ids(sorted), ids(sorted.at(then)));
    node.deploy(PROGRAM);

    assertThat(swedish).containsOnly("ab");
  }

  private long create(String id, Map<String, ?> values) {
    return node.commit(clerk, "crm.person.create", id, values).position();
  }

  private QueryRecord run(QueryRequest request) {
    return node.call(new RunQuery(clerk, request));
  }

  private String ids(QueryRequest request) {
    return node.queries()
        .readAll(
            new RunQuery(clerk, request),
            pages ->
                pages
                    .flatMap(page -> Json.trees(page.rows()).stream())
                    .map(row -> row.get("id").asString())
                    .collect(Collectors.joining()));
  }

  private Optional<Finding> verify() {
    Program program = node.program();
    return node.store()
        .runExclusiveJob(
            Duration.ofSeconds(30),
            job ->
                new ProjectionCheck(
                        job,
                        VerifiableReadModel.of(
                            InstanceReadModel.MODEL, job, program, job.log()::head),
                        program)
                    .run(ProgressListener.NONE));
  }

  private List<String> termTables() {
    return node
        .tables(node.store().read(snapshot -> snapshot.version(InstanceReadModel.MODEL).name("")))
        .stream()
        .filter(table -> table.endsWith("_terms"))
        .distinct()
        .toList();
  }

  /** How many the tenant's pages hold, at 16 bytes each. */
  private int postings() {
    return node.store()
        .read(
            snapshot ->
                termTables().stream()
                    .flatMap(
                        table ->
                            snapshot
                                .sql()
                                .fetch(
                                    "select postings from " + table + " where tenant = ?",
                                    clerk.tenant())
                                .getValues(0, byte[].class)
                                .stream())
                    .mapToInt(page -> page.length / 16)
                    .sum());
  }
}
