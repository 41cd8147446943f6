package dev.docket.internal.action.instance;

import dev.docket.internal.action.decision.Decision;
import dev.docket.internal.blueprint.model.EffectiveBlueprint;
import dev.docket.internal.blueprint.model.Entity;
import dev.docket.internal.blueprint.model.Row;
import dev.docket.internal.deployment.EntityCodec;
import dev.docket.internal.deployment.Program;
import dev.docket.internal.deployment.SchemaEvolution;
import dev.docket.internal.json.Json;
import dev.docket.testing.AggregateFixtures;
import dev.docket.testing.DecisionHarness;
import java.math.BigDecimal;
import org.axonframework.test.aggregate.AggregateTestFixture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.node.ObjectNode;

class InstanceTest {
  private static final InstanceStream STREAM = new InstanceStream("t", 1, "a");
  private static final InstanceEvent CREATED =
      new InstanceEvent.Created("m.e.identity.create", values("1.0"));

  private final AggregateTestFixture<Instance> fixture =
      AggregateFixtures.of(Instance.class, STREAM.streamId());

  @Test
  void takesTheNextVersionEvenAtAWiderScale() {
    fixture
        .given(CREATED)
        .when(decided("decimal, scale: 2", new BigDecimal("1.00"), new BigDecimal("2.00")))
        .expectEvents(new InstanceEvent.Changed("m.e.f.a", 2, values("1.00"), values("2.00")));
  }

  @Test
  void refusesAChangeFromAValueThatItNeverHad() {
    fixture
        .given(CREATED)
        .when(record(change(2, "900.0")))
        .expectException(IllegalStateException.class)
        .expectNoEvents();
  }

  @ParameterizedTest
  @CsvSource({"7, 007", "7, +7", "1.1, 1.10", "10, 1e1"})
  void refusesTextThatIsOnlyTheSameNumber(String own, String claimed) {
    fixture
        .given(new InstanceEvent.Created("m.e.identity.create", values(own)))
        .when(decided("string", claimed, "other"))
        .expectException(IllegalStateException.class)
        .expectNoEvents();
  }

  @Test
  void refusesToSkipAVersion() {
    fixture
        .given(CREATED)
        .when(record(change(3, "1.0")))
        .expectException(IllegalStateException.class);
  }

  @Test
  void isNeverCreatedAgain() {
    fixture
        .given(CREATED, new InstanceEvent.Deleted("d", 2))
        .when(record(CREATED))
        .expectException(IllegalStateException.class);
  }

  @Test
  void goesOnFromASnapshot() {
    InstanceEvent change = change(101, "7.0");
    fixture
        .given(new Instance.Snapshot(100, false, values("7.0")))
        .when(record(change))
        .expectEvents(change);
  }

  /** A change of the one field, which has this type by now. */
  private static Object decided(String type, Object before, Object after) {
    EffectiveBlueprint program =
        DecisionHarness.link(
            "{blueprint: b, modules: {m: {entities: {e: {facets: {identity: {fields: {f: {type: %s}}}}}}}}}"
                .formatted(type));
    Entity entity = program.entity("m.e");
    EntityCodec codec = new SchemaEvolution(Program.NONE, program).next().codec(entity);
    var row = new Row(entity, "a", 1, 1, false, new Object[] {before});
    var change = new Decision.Change("m.e.f.a", row, row.with(2, new Object[] {after}));
    return AggregateFixtures.<Instance>call(instance -> instance.record(codec, change, "r"));
  }

  private static Object record(InstanceEvent event) {
    return AggregateFixtures.<Instance>call(instance -> instance.record(event, "r"));
  }

  private static InstanceEvent change(long version, String before) {
    return new InstanceEvent.Changed("m.e.f.a", version, values(before), values("2.0"));
  }

  private static ObjectNode values(String value) {
    return Json.object().put("2", value);
  }
}
