package dev.docket.internal.projection.verification;

import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.internal.action.instance.InstanceEvent;
import dev.docket.internal.action.instance.InstanceStream;
import dev.docket.internal.deployment.Program;
import dev.docket.internal.log.LoggedEvent;
import dev.docket.internal.projection.engine.ProgressListener;
import dev.docket.internal.projection.engine.Projector;
import dev.docket.internal.projection.engine.ReadModel;
import dev.docket.internal.projection.engine.ReadModelVersion;
import dev.docket.internal.projection.engine.VerifiableReadModel;
import dev.docket.proof.Finding;
import dev.docket.testing.projection.Pantry;
import java.util.Optional;
import java.util.Set;
import org.jooq.DSLContext;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ProjectionCheckTest {

  /** Has one row for each instance, with the position of its latest event. */
  private static final ReadModel<Projector> LATEST =
      new ReadModel<>() {
        @Override
        public String name() {
          return "latest";
        }

        @Override
        public Set<Class<?>> events() {
          return Set.copyOf(InstanceEvent.TYPES);
        }

        @Override
        public void createTables(DSLContext sql, ReadModelVersion version, Program program) {
          sql.execute(
              "create table " + version.name("row") + " (id varchar primary key, position bigint)");
        }

        @Override
        public Projector projector(DSLContext sql, ReadModelVersion version, Program program) {
          return new Projector() {
            @Override
            public void apply(LoggedEvent event) {
              if (event.payload() instanceof InstanceEvent) {
                sql.execute(
                    "merge into " + version.name("row") + " values (?, ?)",
                    InstanceStream.of(event.stream()).id(),
                    event.position());
              }
            }

            @Override
            public void flush() {}
          };
        }
      };

  @AutoClose private final Pantry pantry = new Pantry(LATEST);

  @Test
  void tablesThatAgreeWithTheLogGiveNoFinding() {
    assertThat(checkAfter("delete from %s where false")).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "update %s set position = 0 where id = 'a' | differs from the log in position",
        "delete from %s where id = 'a' | is missing"
      })
  void aDamagedRowIsNamedWithTheEventThatLastWroteIt(String damage, String description) {
    pantry.send(Pantry.fill("a", 1));
    long lastWrite = pantry.store.log().head() - 1;
    pantry.send(Pantry.fill("b", 1));

    Finding finding = checkAfter(damage).orElseThrow();
    assertThat(finding.message()).contains("the row (id \"a\")", description);
    assertThat(finding.position()).isEqualTo(lastWrite);
  }

  @ParameterizedTest
  @ValueSource(strings = {"0", "ab", "z"})
  void aRowThatTheLogDoesNotGiveIsNamedWhereverItSorts(String id) {
    Finding finding = checkAfter("insert into %s values ('" + id + "', 1)").orElseThrow();

    assertThat(finding.message()).contains("(id \"" + id + "\")", "is not in the log");
    assertThat(finding.position()).isNull();
  }

  @Test
  void aTableWithOtherColumnsIsNamed() {
    assertThat(checkAfter("alter table %s drop column position").orElseThrow().message())
        .contains("has other columns");
  }

  private Optional<Finding> checkAfter(String statement) {
    Program program = pantry.node.program();
    return pantry.store.runJob(
        job -> {
          var model = VerifiableReadModel.of(LATEST, job, program, job.log()::head);
          job.sql()
              .execute(
                  statement.formatted(model.coverage().get().orElseThrow().version().name("row")));
          job.commit();
          return new ProjectionCheck(job, model, program).run(ProgressListener.NONE);
        });
  }
}
