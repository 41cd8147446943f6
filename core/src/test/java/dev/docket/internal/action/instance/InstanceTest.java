package dev.docket.internal.action.instance;

import dev.docket.internal.action.decision.Decision;
import dev.docket.internal.blueprint.model.EffectiveBlueprint;
import dev.docket.internal.blueprint.model.Row;
import dev.docket.internal.deployment.EntityCodec;
import dev.docket.internal.deployment.Program;
import dev.docket.internal.deployment.SchemaEvolution;
import dev.docket.internal.json.Json;
import dev.docket.testing.DecisionHarness;
import java.math.BigDecimal;
import java.util.List;
import org.axonframework.test.aggregate.AggregateTestFixture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.node.ObjectNode;

class InstanceTest {
  private static final InstanceStream STREAM = new InstanceStream("t", 1, "a");
  private static final EntityCodec TEXT = codec("string");

  private final AggregateTestFixture<Instance> fixture = new AggregateTestFixture<>(Instance.class);

  /** Changes of the one field. An instance has no command handler of its own. */
  private record RecordChanges(EntityCodec codec, List<Decision.Change> changes) {}

  @BeforeEach
  void registerHandler() {
    fixture.setReportIllegalStateChange(false); // It compares fields, and a row stands in for JSON.
    fixture.registerCommandHandler(
        RecordChanges.class,
        message -> {
          var command = (RecordChanges) message.getPayload();
          var instance = fixture.getRepository().load(STREAM.streamId().encode());
          for (Decision.Change change : command.changes()) {
            instance.execute(
                root -> root.record(command.codec(), change, "r", new DecidedRows(List.of())));
          }
          return instance.invoke(Instance::snapshot);
        });
  }

  @Test
  void takesTheNextVersionEvenAtAWiderScale() {
    EntityCodec wider = codec("decimal, scale: 2");
    fixture
        .given(created("1.0"))
        .when(
            new RecordChanges(
                wider, List.of(change(wider, 1, new BigDecimal("1.00"), new BigDecimal("2.00")))))
        .expectEvents(new InstanceEvent.Changed("m.e.f.a", 2, null, values("2.00")));
  }

  @ParameterizedTest
  @CsvSource({"1, 900", "7, 007", "7, +7", "1.1, 1.10", "10, 1e1"})
  void refusesAChangeFromAValueThatItNeverHad(String own, String claimed) {
    fixture
        .given(created(own))
        .when(record(change(TEXT, 1, claimed, "other")))
        .expectException(IllegalStateException.class)
        .expectNoEvents();
  }

  @Test
  void refusesAnAlteredRowAfterItHasTakenOverADecidedOne() {
    fixture
        .given(created("a"))
        .when(record(change(TEXT, 1, "a", "b"), change(TEXT, 2, "altered", "c")))
        .expectException(IllegalStateException.class);
  }

  @Test
  void refusesToSkipAVersion() {
    fixture
        .given(created("a"))
        .when(record(change(TEXT, 2, "a", "b")))
        .expectException(IllegalStateException.class);
  }

  @Test
  void isNeverCreatedAgain() {
    fixture
        .given(created("a"), new InstanceEvent.Deleted("d", 2))
        .when(record(new Decision.Change("c", null, row(TEXT, 1, "a"))))
        .expectException(IllegalStateException.class);
  }

  @Test
  void goesOnFromASnapshot() {
    fixture
        .given(new Instance.Snapshot(100, false, values("a")))
        .when(record(change(TEXT, 100, "a", "b"), change(TEXT, 101, "b", "c")))
        .expectResultMessagePayload(new Instance.Snapshot(102, false, values("c")));
  }

  @Test
  void keepsTheValueOfADroppedFieldWhichNoRowHas() {
    fixture
        .given(new InstanceEvent.Created("c", values("a").put("9", "dropped")))
        .when(record(change(TEXT, 1, "a", "b"), change(TEXT, 2, "b", "c")))
        .expectResultMessagePayload(
            new Instance.Snapshot(3, false, values("c").put("9", "dropped")));
  }

  /** Of an entity with one field, of this type. */
  private static EntityCodec codec(String type) {
    EffectiveBlueprint program =
        DecisionHarness.link(
            "{blueprint: b, modules: {m: {entities: {e: {facets: {identity: {fields: {f: {type: %s}}}}}}}}}"
                .formatted(type));
    return new SchemaEvolution(Program.NONE, program).next().codec(program.entity("m.e"));
  }

  private static RecordChanges record(Decision.Change... changes) {
    return new RecordChanges(TEXT, List.of(changes));
  }

  private static Decision.Change change(EntityCodec codec, long from, Object before, Object after) {
    return new Decision.Change("m.e.f.a", row(codec, from, before), row(codec, from + 1, after));
  }

  private static Row row(EntityCodec codec, long version, Object value) {
    return new Row(codec.entity(), "a", version, 1, false, new Object[] {value});
  }

  private static InstanceEvent created(String value) {
    return new InstanceEvent.Created("m.e.identity.create", values(value));
  }

  private static ObjectNode values(String value) {
    return Json.object().put("2", value);
  }
}
