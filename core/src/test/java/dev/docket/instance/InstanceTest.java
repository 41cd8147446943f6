package dev.docket.instance;

import dev.docket.json.Json;
import dev.docket.testing.Fixtures;
import org.axonframework.test.aggregate.AggregateTestFixture;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.node.ObjectNode;

class InstanceTest {
  private static final InstanceStream STREAM = new InstanceStream("t", 1, "a");
  private static final InstanceEvent CREATED =
      new InstanceEvent.Created("m.e.identity.create", values("1.0"));

  private final AggregateTestFixture<Instance> fixture =
      Fixtures.of(Instance.class, STREAM.streamId());

  @Test
  void takesTheNextVersionEvenAtAWiderScale() {
    InstanceEvent change = change(2, "1.00");
    fixture.given(CREATED).when(record(change)).expectEvents(change);
  }

  @Test
  void refusesAChangeFromAValueThatItNeverHad() {
    fixture
        .given(CREATED)
        .when(record(change(2, "900.0")))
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

  private static Object record(InstanceEvent event) {
    return Fixtures.<Instance>call(instance -> instance.record(event, "r"));
  }

  private static InstanceEvent change(long version, String before) {
    return new InstanceEvent.Changed("m.e.f.a", version, values(before), values("2.0"));
  }

  private static ObjectNode values(String value) {
    return Json.object().put("2", value);
  }
}
