package dev.docket.internal.projection.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.docket.identity.Actor;
import dev.docket.internal.action.instance.InstanceEvent;
import dev.docket.internal.deployment.Program;
import dev.docket.internal.log.LogReader;
import dev.docket.internal.log.LoggedEvent;
import dev.docket.testing.projection.DepotModel;
import dev.docket.testing.projection.InMemoryNode;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class AsyncReadModelRunnerTest {
  private final CreationsModel model = new CreationsModel();
  private final InMemoryNode node = new InMemoryNode(Clock.systemUTC(), List.of(), List.of(model));

  /** Has a row for each creation, and counts the events that it is given. */
  private static final class CreationsModel implements AsyncReadModel {
    String shape = "1";
    int applied;
    int failAt = -1;
    long rowBytes;

    @Override
    public String name() {
      return "creations";
    }

    @Override
    public Set<Class<?>> events() {
      return Set.of(InstanceEvent.Created.class);
    }

    @Override
    public String shape(LogReader log, Program program) {
      return shape;
    }

    @Override
    public void createTables(JobConnection connection, ReadModelVersion version, Program program) {
      connection.sql().execute("create table " + version.name("all") + " (at bigint primary key)");
    }

    @Override
    public Projector projector(
        JobConnection connection, ReadModelVersion version, Program program) {
      return new Projector() {
        @Override
        public void apply(LoggedEvent event) {
          if (++applied == failAt) {
            throw new IllegalStateException("failed");
          }
          connection
              .sql()
              .execute("insert into " + version.name("all") + " values (?)", event.position());
        }

        @Override
        public long longRowBytes() {
          return applied * rowBytes;
        }

        @Override
        public void flush() {}
      };
    }
  }

  @BeforeEach
  void fill() {
    node.deploy(DepotModel.PROGRAM);
    create();
    create();
  }

  @AfterEach
  void close() {
    node.close();
  }

  @Test
  void aStepEndsOnceItHasReplacedLongRows() {
    create();
    create();
    model.rowBytes = 200_000;
    model.failAt = 4;
    assertThatThrownBy(this::rows).hasMessageContaining("failed");

    assertThat(rows()).isEqualTo(4);
    assertThat(model.applied).as("only the second step is repeated").isEqualTo(6);
  }

  @Test
  void aReadCatchesUpFromWhereTheLastOneStoppedAndWritesCostItNothing() {
    assertThat(model.applied).isZero();
    assertThat(rows()).isEqualTo(2);
    create();
    assertThat(model.applied).isEqualTo(2);
    assertThat(rows()).isEqualTo(3);
    assertThat(model.applied).isEqualTo(3);
  }

  @Test
  void aStepThatFailsLeavesNeitherRowsNorAPosition() {
    model.failAt = 2;
    assertThatThrownBy(this::rows).hasMessage("failed");

    assertThat(rows()).isEqualTo(2);
  }

  @Test
  void anotherShapeStartsANewVersionAndDropsTheOld() {
    assertThat(rows()).isEqualTo(2);
    model.shape = "2";

    assertThat(rows()).isEqualTo(2);
    assertThat(model.applied).isEqualTo(4);
    assertThat(node.tables("docket_creations")).containsExactly("docket_creations2_all");
  }

  @Test
  void aPositionPastTheEndOfTheLogStartsANewVersion() {
    assertThat(rows()).isEqualTo(2);
    node.executeSql("insert into docket_creations1_all values (1000)");
    node.executeSql("update docket_trailing_model set position = 1000");

    assertThat(rows()).isEqualTo(2);
  }

  private void create() {
    node.commit(Actor.of("a", "t", "clerk"), "org.region.create", null, Map.of());
  }

  private int rows() {
    return node.asyncModels()
        .read(
            model,
            node.store().log().head(),
            (snapshot, version) -> snapshot.sql().fetchCount(version.table("all")));
  }
}
