package dev.docket.maintenance;

import static dev.docket.maintenance.Office.ADMIN;
import static dev.docket.maintenance.Office.CLERK;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.docket.api.Request;
import dev.docket.jdbc.Database;
import dev.docket.jdbc.JdbcStore;
import dev.docket.jdbc.Location;
import dev.docket.jdbc.TestDatabases;
import dev.docket.jdbc.Vendor;
import dev.docket.proof.Finding;
import dev.docket.query.RunQuery;
import dev.docket.readmodel.Progress;
import dev.docket.runtime.Offline;
import dev.docket.tables.InstanceTables;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jooq.DSLContext;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** A log that was written on H2 and exported, in a new store for each test. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class RestoreContract {
  @TempDir Path folder;
  private byte[] export;
  private String answers;

  abstract Vendor vendor();

  @BeforeAll
  void export(@TempDir Path keys) {
    try (var original = new Office(Location.memory(), keys).fill()) {
      answers = original.answers();
      export = original.export();
    }
  }

  @Test
  void anImportIsWholeOrNothingAndGivesTheSameLogAndAnswers() {
    Location location = empty();
    var offline = new Offline(location);
    var cut = new ByteArrayInputStream(Arrays.copyOf(export, export.length - 30));
    assertThat(offline.importFrom(cut, Progress.NONE).ok()).isFalse();
    assertThat(count(location, "docket_event") + count(location, "docket_evidence")).isZero();
    offline.fill(Progress.NONE); // A store that a Docket has started on is still empty.

    assertThat(offline.importFrom(new ByteArrayInputStream(export), Progress.NONE).ok()).isTrue();
    assertThatThrownBy(() -> offline.importFrom(new ByteArrayInputStream(export), Progress.NONE))
        .hasMessageContaining("only an empty one");
    var again = new ByteArrayOutputStream();
    offline.export(again);
    assertThat(again.toByteArray()).isEqualTo(export);
    assertServesTheSame(location);
  }

  @Test
  void droppedTablesAreReportedUnrepairedAndRefilledAtStart() {
    Location location = imported();
    new Offline(location).fill(Progress.NONE);
    List<Predicate<String>> choices =
        List.of(
            table -> !table.matches("docket_event|docket_evidence"),
            table -> table.matches("docket_head|docket_r[0-9]+_(e1|receipt)"),
            table -> table.matches("docket_read_model|docket_migration"));
    for (Predicate<String> dropped : choices) {
      List<String> left =
          sql(
              location,
              sql -> {
                tables(sql).stream()
                    .filter(dropped)
                    .forEach(table -> sql.execute("drop table " + table));
                return tables(sql);
              });
      assertThat(new Offline(location).verify(null, Progress.NONE).findings())
          .extracting(Finding::kind)
          .isNotEmpty()
          .isSubsetOf(Finding.Kind.HEAD, Finding.Kind.TABLE);
      assertThat(sql(location, RestoreContract::tables)).isEqualTo(left);
      assertServesTheSame(location);
    }
  }

  @Test
  void rebuildsAndVerificationsRunWhileWritesGoOnAndQueriesStayRight() {
    try (var office = new Office(imported(), folder)) {
      var stop = new AtomicBoolean();
      var writes =
          CompletableFuture.runAsync(
              () -> {
                for (int stamps = 1; !stop.get(); stamps++) {
                  office.execute("k" + stamps, Office.stamp("b"));
                  var rows = office.docket.call(new RunQuery(CLERK, office.files())).rows();
                  assertThat(rows.get(1).get("stamps").asInt()).isEqualTo(stamps);
                }
              });
      try {
        for (List<String> names : List.of(List.<String>of(), List.of("instances"))) {
          Job rebuilt = office.await(office.docket.call(new StartRebuild(ADMIN, names)));
          assertThat(rebuilt.state()).isEqualTo(Job.State.DONE);
          Job verified = office.await(office.docket.call(new StartVerification(ADMIN, null, null)));
          assertThat(verified.verification().findings()).isEmpty();
        }
      } finally {
        stop.set(true);
      }
      writes.join();
      office.assertSendsNothing();
    }
  }

  @Test
  void aRebuildThatIsCutOffChangesNothingAndTheNextSweepsAndMends() {
    Location location = imported();
    try (var office = new Office(location, folder)) {
      Progress dying =
          (position, head) -> {
            throw new IllegalStateException("cut off");
          };
      assertThatThrownBy(() -> office.docket.engine().rebuild(List.of(InstanceTables.MODEL), dying))
          .hasMessage("cut off");
      assertThat(office.answers()).isEqualTo(answers);
      office.execute("snapshot", Office.stamp("a"));
    }
    assertThat(count(location, "docket_snapshot")).isEqualTo(1);
    sql(location, sql -> sql.execute("create table docket_r900_left (n int)"));
    new Offline(location).rebuild(List.of(), Progress.NONE);
    assertThat(sql(location, RestoreContract::tables)).doesNotContain("docket_r900_left");
    assertThat(count(location, "docket_snapshot")).isZero();
  }

  @Test
  void aJobOutlivesItsNodeAndOnlyAnAdministratorIsServed() {
    Location location = empty();
    Job done;
    try (var office = new Office(location, folder)) {
      done = office.await(office.docket.call(new StartVerification(ADMIN, null, null)));
      assertThat(done.verification().ok()).isTrue();
    }
    try (var next = new Office(location, folder)) {
      assertThat(next.docket.call(new GetJob(ADMIN, done.jobId()))).isEqualTo(done);
      assertThatThrownBy(() -> next.docket.call(new StartRebuild(ADMIN, List.of("nope"))))
          .hasMessageContaining("There are receipts");
      for (Request<?> request :
          List.<Request<?>>of(
              VerifyLog.by(CLERK),
              new StartVerification(CLERK, null, null),
              new StartRebuild(CLERK, List.of()),
              new GetJob(CLERK, done.jobId()),
              new TakeCheckpoint(CLERK))) {
        assertThatThrownBy(() -> next.docket.call(request)).hasMessageContaining("docket:admin");
      }
      assertThatThrownBy(() -> next.docket.export(CLERK, new ByteArrayOutputStream()))
          .hasMessageContaining("docket:admin");
    }
  }

  private void assertServesTheSame(Location location) {
    try (var office = new Office(location, folder)) {
      assertThat(office.answers()).isEqualTo(answers);
      office.assertSendsNothing();
      assertThat(office.docket.call(VerifyLog.by(ADMIN)).findings()).isEmpty();
    }
  }

  private Location empty() {
    return vendor() == Vendor.H2 ? Location.folder(folder) : TestDatabases.create(vendor());
  }

  private Location imported() {
    Location location = empty();
    new Offline(location).importFrom(new ByteArrayInputStream(export), Progress.NONE);
    return location;
  }

  private static List<String> tables(DSLContext sql) {
    return sql.fetch(
            "select table_name from information_schema.tables where table_schema = current_schema order by 1")
        .getValues(0, String.class);
  }

  private static int count(Location location, String table) {
    return sql(
        location, sql -> sql.fetchOne("select count(*) from " + table).get(0, Integer.class));
  }

  private static <T> T sql(Location location, Function<DSLContext, T> work) {
    try (Database database = Database.openAsItIs(location)) {
      return JdbcStore.forWork(database)
          .work(
              workshop -> {
                T result = work.apply(workshop.sql());
                workshop.commit();
                return result;
              });
    }
  }
}
