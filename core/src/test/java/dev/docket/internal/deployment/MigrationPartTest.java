package dev.docket.internal.deployment;

import dev.docket.internal.json.Json;
import dev.docket.internal.log.StreamId;
import java.util.Map;
import org.axonframework.test.aggregate.AggregateTestFixture;
import org.junit.jupiter.api.Test;

class MigrationPartTest {
  @Test
  void aPartIsOneEventOnAStreamOfItsOwn() {
    var values = new MigratedValues("m", 1, Map.of("a", Json.object().put("2", 5)));
    new AggregateTestFixture<>(MigrationPart.class)
        .givenNoPriorActivity()
        .when(RecordMigratedValues.of("acme", 3, values))
        .expectEvents(values)
        .expectResultMessagePayload(StreamId.of("migration", "acme", "m", "3"));
  }
}
