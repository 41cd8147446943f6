package dev.docket.internal.projection.query;

import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.fixtures.scenario.SettableClock;
import dev.docket.identity.Actor;
import dev.docket.internal.assembly.DocketAssembly;
import dev.docket.internal.json.Json;
import dev.docket.internal.store.DatabaseVendor;
import dev.docket.internal.store.TestDatabases;
import dev.docket.query.Aggregate;
import dev.docket.query.AsOf;
import dev.docket.query.GroupKey;
import dev.docket.query.Grouping;
import dev.docket.query.QueryRecord;
import dev.docket.query.QueryRequest;
import dev.docket.query.RunQuery;
import dev.docket.runtime.DocketSettings;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class AgeBandTest {
  private static final String PROGRAM =
      """
      blueprint: desk
      roles: [clerk]
      timeZone: Asia/Tokyo
      modules:
        m:
          entities:
            task:
              facets:
                identity:
                  fields: {due: {type: date}, seen: {type: timestamp}}
                  actions: {create: {roles: [clerk]}}
              projections:
                all: {roles: [clerk], fields: [seen]}
                aged:
                  roles: [clerk]
                  history: true
                  group: {by: [{field: due, ages: [1, 31], as: band}], aggregates: [{fn: count}]}
      """;
  private static final QueryRequest AGED = QueryRequest.of("m.task", "aged");
  private static final Instant LAST_SECOND_OF_JANUARY = Instant.parse("2030-01-31T14:59:59Z");

  private final SettableClock clock = new SettableClock(LAST_SECOND_OF_JANUARY);
  private final Actor ann = Actor.of("ann", "t", "clerk");

  @ParameterizedTest
  @EnumSource
  void agesCountToTheProgramsTodayOrToTheDayAskedAbout(DatabaseVendor vendor) {
    var settings = DocketSettings.of(TestDatabases.create(vendor)).withClock(clock);
    try (var node = new RuntimeNode(DocketAssembly.start(settings))) {
      node.deploy(PROGRAM);
      node.commit(
          ann, "m.task.create", "a", Map.of("due", "2030-01-31", "seen", "2030-01-30T15:00:00Z"));
      node.commit(
          ann, "m.task.create", "b", Map.of("due", "2030-01-01", "seen", "2030-01-30T14:59:59Z"));
      node.commit(ann, "m.task.create", "c", Map.of());
      long position = node.call(new RunQuery(ann, AGED)).position();
      var bySeen = Grouping.of(GroupKey.ages("seen", "band", 1)).with(Aggregate.count("count"));

      assertThat(bands(node, AGED)).containsExactlyInAnyOrder("0: 1", "1: 1", "null: 1");
      assertThat(bands(node, QueryRequest.of("m.task", "all").groupedBy(bySeen)))
          .containsExactlyInAnyOrder("0: 1", "1: 1", "null: 1");

      clock.set(LAST_SECOND_OF_JANUARY.plusSeconds(1));

      assertThat(bands(node, AGED)).containsExactlyInAnyOrder("1: 1", "2: 1", "null: 1");
      assertThat(List.of(new AsOf.Time(LAST_SECOND_OF_JANUARY), new AsOf.Position(position)))
          .allSatisfy(
              past ->
                  assertThat(bands(node, AGED.at(past)))
                      .containsExactlyInAnyOrder("0: 1", "1: 1", "null: 1"));
    }
  }

  private List<String> bands(RuntimeNode node, QueryRequest request) {
    QueryRecord answer = node.call(new RunQuery(ann, request));
    return Json.trees(answer.rows()).stream()
        .map(row -> row.get("band") + ": " + row.get("count"))
        .toList();
  }
}
