package dev.docket.internal.projection.instance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.internal.action.state.State;
import dev.docket.internal.blueprint.expression.LanguageVersion;
import dev.docket.internal.blueprint.model.Entity;
import dev.docket.internal.blueprint.model.Row;
import dev.docket.testing.projection.DepotModel;
import dev.docket.testing.projection.InMemoryNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PastInstancesTest {
  /** With one byte, the instances move to temporary tables at the first event. */
  @ParameterizedTest
  @ValueSource(longs = {1, 8 << 20})
  void onTheHeapOrInTablesTheyAreWhatTheReadModelHeldAtThatPosition(long maxBytes) {
    try (var node = new InMemoryNode()) {
      node.deploy(DepotModel.PROGRAM);
      var depot = new DepotModel("t", new Random(2));
      depot.fill(node, 10);
      IntStream.range(0, 30).forEach(step -> depot.change(node));
      long position = node.store().log().head();
      List<Row> rows = new ArrayList<>();
      node.store()
          .read(
              snapshot -> {
                for (Entity entity : snapshot.program().blueprint().entities().values()) {
                  InstanceReadModel.in(snapshot)
                      .forEachWithTombstones(entity, (tenant, row) -> rows.add(row));
                }
                return rows;
              });
      IntStream.range(0, 30).forEach(step -> depot.change(node));

      List<Row> past =
          node.store()
              .runJob(
                  connection -> {
                    State state =
                        new PastInstances(connection, 0, "t"::equals, maxBytes)
                            .state(node.program(), LanguageVersion.LATEST, "t", position);
                    return rows.stream()
                        .map(row -> state.find(row.entity(), row.id()).orElseThrow())
                        .toList();
                  });

      assertThat(past).hasSizeGreaterThan(20).isEqualTo(rows);
    }
  }
}
