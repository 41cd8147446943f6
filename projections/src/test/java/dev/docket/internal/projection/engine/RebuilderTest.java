package dev.docket.internal.projection.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.docket.error.StoreUnavailableException;
import dev.docket.identity.Actor;
import dev.docket.internal.deployment.Program;
import dev.docket.internal.json.Json;
import dev.docket.internal.projection.instance.InstanceReadModel;
import dev.docket.query.QueryRequest;
import dev.docket.query.RunQuery;
import dev.docket.testing.projection.DepotModel;
import dev.docket.testing.projection.InMemoryNode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class RebuilderTest {
  private static final Actor CLERK = Actor.of("a", "t", "clerk");
  private static final List<ReadModel<?>> INSTANCES = List.of(InstanceReadModel.MODEL);

  private final InMemoryNode node = new InMemoryNode();

  @BeforeEach
  void fill() {
    node.deploy(DepotModel.PROGRAM);
    create("first");
  }

  @AfterEach
  void close() {
    node.close();
  }

  @Test
  void theOldVersionServesUntilTheSwapAndWritesMadeMeanwhileReachTheNewOne() {
    ReadModelVersion old = version();
    List<String> expected = new ArrayList<>(List.of("first"));

    long swappedAt =
        node.rebuilder()
            .rebuild(
                INSTANCES,
                (position, head) -> {
                  expected.add("meanwhile" + expected.size());
                  create(expected.get(expected.size() - 1));
                  assertThat(version()).isEqualTo(old);
                  assertThat(regions()).isEqualTo(expected);
                });

    assertThat(swappedAt).isEqualTo(node.store().log().head());
    assertThat(version().number()).isGreaterThan(old.number());
    assertThat(regions()).hasSizeGreaterThan(1).isEqualTo(expected);
    assertThat(versionsWithTables()).containsExactly(version());
  }

  @Test
  void aRebuildThatIsStoppedChangesNothingAndLeavesNoTables() {
    ReadModelVersion old = version();
    ProgressListener stop =
        (position, head) -> {
          throw new IllegalStateException("stopped");
        };

    assertThatThrownBy(() -> node.rebuilder().rebuild(INSTANCES, stop)).hasMessage("stopped");

    assertThat(versionsWithTables()).containsExactly(old);
    assertThat(regions()).containsExactly("first");
    assertThat(node.rebuilder().fractionRead()).isEqualTo(1);
  }

  @Test
  void repairRebuildsOnlyWhenATableIsMissing() {
    ReadModelVersion old = version();
    node.rebuilder().repair(ProgressListener.NONE);
    assertThat(version()).isEqualTo(old);

    node.executeSql("drop table " + node.tables(old.name("e")).get(0));
    node.rebuilder().repair(ProgressListener.NONE);

    assertThat(version()).isNotEqualTo(old);
    assertThat(regions()).containsExactly("first");
  }

  @Test
  void aNewProgramRebuildsOnlyIfItChangesTheShape() {
    ReadModelVersion old = version();
    node.deploy(DepotModel.PROGRAM.replace("label: Full name", "label: Name"));
    assertThat(version()).isEqualTo(old);

    node.deploy(DepotModel.PROGRAM.replace("sort: [price]", "sort: [-price]"));

    assertThat(version()).isNotEqualTo(old);
    assertThat(regions()).containsExactly("first");
  }

  @Test
  void tablesForADeploymentAreDroppedUnlessItInstallsThem() {
    Program next = InMemoryNode.link(node.program(), DepotModel.PROGRAM);

    int during =
        node.rebuilder()
            .exclusively(
                Duration.ZERO,
                lock -> {
                  node.rebuilder().fill(lock, INSTANCES, next, ProgressListener.NONE);
                  return versionsWithTables().size();
                });

    assertThat(during).isEqualTo(2);
    assertThat(versionsWithTables()).containsExactly(version());
  }

  @Test
  void aReadModelWithNoCodeStopsTheWriter() {
    node.executeSql("insert into docket_read_model values ('future', 99, '1', 0)");
    node.store().writerModels().discard();

    assertThatThrownBy(() -> create("second"))
        .isInstanceOf(StoreUnavailableException.class)
        .hasMessageContaining("\"future\"");
  }

  private void create(String id) {
    node.commit(CLERK, "org.region.create", id, Map.of("name", id));
  }

  private ReadModelVersion version() {
    return node.store().read(snapshot -> snapshot.version(InstanceReadModel.MODEL));
  }

  private Set<ReadModelVersion> versionsWithTables() {
    return node.store().read(snapshot -> ReadModelTables.list(snapshot.sql()).keySet());
  }

  private List<String> regions() {
    return Json.trees(
            node.call(new RunQuery(CLERK, QueryRequest.of(DepotModel.REGION, "names"))).rows())
        .stream()
        .map(row -> row.get("id").stringValue())
        .toList();
  }
}
