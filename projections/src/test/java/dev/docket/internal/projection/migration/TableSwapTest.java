package dev.docket.internal.projection.migration;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.docket.action.ActionCommand;
import dev.docket.action.ActionRequest;
import dev.docket.action.ExecuteActions;
import dev.docket.deployment.DataConflict;
import dev.docket.deployment.Restatement;
import dev.docket.error.RefusedException;
import dev.docket.identity.Actor;
import dev.docket.internal.deployment.Program;
import dev.docket.internal.deployment.RecordMigratedValues;
import dev.docket.internal.deployment.SchemaEvolution;
import dev.docket.internal.json.Json;
import dev.docket.internal.projection.engine.ProgressListener;
import dev.docket.internal.projection.engine.ReadModelRebuild;
import dev.docket.internal.projection.engine.ReadModelVersion;
import dev.docket.internal.projection.instance.InstanceReadModel;
import dev.docket.testing.DecisionHarness;
import dev.docket.testing.projection.InMemoryNode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The data check of a deployment, over the items a, b and c with 1, 2 and 2 units. */
class TableSwapTest {
  private static final String PROGRAM =
      """
      blueprint: stock
      roles: [clerk]
      modules:
        m:
          entities:
            item:
              facets:
                identity:
                  fields:
                    units: {type: integer}
                    note: {type: string}
                    twice: {type: integer, derive: self.units * 2}
                  invariants:
                    counted: {check: self.units >= 0}
                  actions:
                    create: {roles: [clerk]}
                    delete: {roles: [clerk]}
      """;

  private final InMemoryNode node = new InMemoryNode();
  private final List<RecordMigratedValues> migrated = new ArrayList<>();

  @BeforeEach
  void fill() {
    node.deploy(PROGRAM);
    execute("create", "a", Map.of("units", 1, "note", "first"));
    execute("create", "b", Map.of("units", 2));
    execute("create", "c", Map.of("units", 2));
  }

  @AfterEach
  void close() {
    node.close();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          note: {type: string}   | other: {type: string}                | note [a]
          note: {type: string}   | note: {type: integer}                | note [a]
          note: {type: string}   | note: {type: string, required: true} | note [b, c]
          units: {type: integer} | units: {type: integer, max: 1}       | units [b, c]
          self.units >= 0        | self.units >= 2                      | counted [a]
          self.units * 2         | self.units * self.units              | twice [a]
          """)
  void namesTheInstancesThatAProgramWouldDamage(String before, String after, String conflict) {
    assertThat(conflicts(before, after)).containsExactly(conflict);
  }

  @Test
  void aDeletedInstanceIsNoConflict() {
    execute("delete", "a", Map.of());

    assertThat(prepare("note: {type: string}", "other: {type: string}")).isEmpty();
  }

  @Test
  void aPermittedRestatementCountsOnlyTheValuesThatChange() {
    assertThat(prepare("self.units * 2", "self.units * self.units, restate: true"))
        .containsExactly(new Restatement("m.item.identity.twice", 1, List.of("a")));
    assertThat(migrated).isEmpty();
  }

  @Test
  void aComputedFieldThatBecomesStoredMigratesTheValuesThatDifferFromItsDefault() {
    assertThat(prepare("derive: self.units * 2", "default: 4")).isEmpty();

    assertThat(migrated).hasSize(1);
    assertThat(migrated.get(0).stream().tenant()).isEqualTo("acme");
    Map<String, ObjectNode> values = migrated.get(0).values().values();
    assertThat(values).containsOnlyKeys("a");
    assertThat(values.get("a").values()).extracting(JsonNode::asInt).containsExactly(2);
  }

  @Test
  void writesThatOutrunTheCatchUpArePausedUntilFewAreLeft() {
    Program current = node.program();
    var evolution =
        new SchemaEvolution(
            current,
            DecisionHarness.link(
                PROGRAM.replace(
                    "note: {type: string}", "note: {type: string, migrate: string(old.units)}")));
    var created = new AtomicInteger();
    var pauses = new AtomicInteger();
    var resumed = new AtomicInteger();
    IntConsumer write =
        count ->
            IntStream.range(0, count / 100)
                .forEach(
                    request ->
                        execute(
                            IntStream.range(0, 100)
                                .mapToObj(
                                    n ->
                                        ActionCommand.of(
                                            "m.item.identity.create",
                                            "n" + created.incrementAndGet(),
                                            Map.of("units", 1)))
                                .toArray(ActionCommand[]::new)));
    long left =
        rebuild(
            evolution,
            (swap, rebuild) -> {
              checkAndRecord(swap);
              write.accept(600);
              swap.catchUp(
                  migrated::add,
                  () -> {
                    pauses.incrementAndGet();
                    return resumed::incrementAndGet;
                  },
                  (done, total) -> write.accept(pauses.get() == 0 ? 600 : 100));
              return rebuild.connection().log().head() - rebuild.position();
            });

    assertThat(pauses).hasPositiveValue();
    assertThat(resumed).hasValueGreaterThanOrEqualTo(pauses.get());
    assertThat(left).isLessThanOrEqualTo(500);
  }

  private void execute(String action, String id, Map<String, ?> payload) {
    execute(ActionCommand.of("m.item.identity." + action, id, payload));
  }

  private void execute(ActionCommand... commands) {
    var request = ActionRequest.of(commands);
    assertThat(node.call(new ExecuteActions(Actor.of("ann", "acme", "clerk"), request)).error())
        .isNull();
  }

  private List<Restatement> prepare(String before, String after) {
    return rebuild(
        new SchemaEvolution(node.program(), DecisionHarness.link(PROGRAM.replace(before, after))),
        (swap, rebuild) -> checkAndRecord(swap).restated());
  }

  private <T> T rebuild(SchemaEvolution evolution, BiFunction<TableSwap, ReadModelRebuild, T> job) {
    ReadModelVersion live =
        node.store().read(snapshot -> snapshot.version(InstanceReadModel.MODEL));
    return node.rebuilder()
        .exclusively(
            Duration.ZERO,
            lock -> {
              ReadModelRebuild rebuild =
                  node.rebuilder()
                      .fill(
                          lock,
                          List.of(InstanceReadModel.MODEL),
                          evolution.next(),
                          ProgressListener.NONE);
              try (var swap = new TableSwap(evolution, live, rebuild, false)) {
                return job.apply(swap, rebuild);
              }
            });
  }

  private TableSwap.Outcome checkAndRecord(TableSwap swap) {
    TableSwap.Outcome outcome = swap.check("acme", stage -> ProgressListener.NONE);
    swap.recordValues(migrated::add, stage -> ProgressListener.NONE);
    return outcome;
  }

  /** Each conflict as the last part of its token and its sorted ids. */
  private List<String> conflicts(String before, String after) {
    var refused = catchThrowableOfType(RefusedException.class, () -> prepare(before, after));
    return Json.tree(refused.problem().details())
        .get("diagnostics")
        .valueStream()
        .map(json -> Json.MAPPER.treeToValue(json, DataConflict.class))
        .map(
            conflict ->
                conflict.token().replaceAll(".*\\.", "") + " " + new TreeSet<>(conflict.ids()))
        .toList();
  }
}
