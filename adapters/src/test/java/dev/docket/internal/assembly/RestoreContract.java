package dev.docket.internal.assembly;

import static dev.docket.internal.assembly.MaintenanceFixture.ADMIN;
import static dev.docket.internal.assembly.MaintenanceFixture.CLERK;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.docket.api.Request;
import dev.docket.audit.RecordFilter;
import dev.docket.audit.SearchRecords;
import dev.docket.internal.json.Json;
import dev.docket.internal.projection.engine.ProgressListener;
import dev.docket.internal.projection.instance.InstanceReadModel;
import dev.docket.internal.store.Database;
import dev.docket.internal.store.DatabaseVendor;
import dev.docket.internal.store.JdbcStore;
import dev.docket.internal.store.TestDatabases;
import dev.docket.jdbc.Location;
import dev.docket.maintenance.GetJob;
import dev.docket.maintenance.Job;
import dev.docket.maintenance.StartRebuild;
import dev.docket.maintenance.StartVerification;
import dev.docket.maintenance.TakeCheckpoint;
import dev.docket.maintenance.VerifyLog;
import dev.docket.proof.Finding;
import dev.docket.query.RunQuery;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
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

  abstract DatabaseVendor vendor();

  @BeforeAll
  void export(@TempDir Path keys) {
    try (var original = new MaintenanceFixture(Location.memory(), keys).fill()) {
      answers = original.answers();
      export = original.export();
    }
  }

  @Test
  void anImportIsWholeOrNothingAndGivesTheSameLogAndAnswers() {
    Location location = empty();
    var offline = new OfflineMaintenance(location);
    var cut = new ByteArrayInputStream(Arrays.copyOf(export, export.length - 30));
    assertThat(offline.importFrom(cut, ProgressListener.NONE).ok()).isFalse();
    assertThat(count(location, "docket_block") + count(location, "docket_evidence")).isZero();
    offline.fill(
        Set.of("main"),
        ProgressListener.NONE); // A store that a Docket has started on is still empty.

    assertThat(offline.importFrom(new ByteArrayInputStream(export), ProgressListener.NONE).ok())
        .isTrue();
    assertThatThrownBy(
            () -> offline.importFrom(new ByteArrayInputStream(export), ProgressListener.NONE))
        .hasMessageContaining("only an empty one");
    var again = new ByteArrayOutputStream();
    offline.export(again);
    assertThat(again.toByteArray()).isEqualTo(export);
    assertServesTheSame(location);
  }

  @Test
  void droppedTablesAreReportedUnrepairedAndRefilledAtStart() {
    Location location = imported();
    new OfflineMaintenance(location).fill(Set.of("main"), ProgressListener.NONE);
    List<Predicate<String>> choices =
        List.of(
            table -> !table.matches("docket_event|docket_block|docket_evidence|docket_file"),
            table -> table.matches("docket_stream"),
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
      assertThat(new OfflineMaintenance(location).verify(null, ProgressListener.NONE).findings())
          .extracting(Finding::kind)
          .isNotEmpty()
          .isSubsetOf(Finding.Kind.HEAD, Finding.Kind.TABLE);
      assertThat(sql(location, RestoreContract::tables)).isEqualTo(left);
      assertServesTheSame(location);
    }
  }

  @Test
  void rebuildsAndVerificationsRunWhileWritesGoOnAndQueriesStayRight() {
    try (var fixture = new MaintenanceFixture(imported(), folder)) {
      var stop = new AtomicBoolean();
      var writes =
          CompletableFuture.runAsync(
              () -> {
                for (int stamps = 1; !stop.get(); stamps++) {
                  fixture.execute("k" + stamps, MaintenanceFixture.stamp("b"));
                  var rows =
                      Json.trees(fixture.docket.call(new RunQuery(CLERK, fixture.files())).rows());
                  assertThat(rows.get(1).get("stamps").asInt()).isEqualTo(stamps);
                }
              });
      try {
        for (List<String> names : List.of(List.<String>of(), List.of("instances"))) {
          Job rebuilt = fixture.await(fixture.docket.call(new StartRebuild(ADMIN, names)));
          assertThat(rebuilt.state()).isEqualTo(Job.State.DONE);
          Job verified =
              fixture.await(fixture.docket.call(new StartVerification(ADMIN, null, null)));
          assertThat(verified.verification().findings()).isEmpty();
        }
      } finally {
        stop.set(true);
      }
      writes.join();
      fixture.assertSendsNothing();
    }
  }

  @Test
  void aRebuildThatIsCutOffChangesNothingAndTheNextSweepsAndMends() {
    Location location = imported();
    try (var fixture = new MaintenanceFixture(location, folder)) {
      ProgressListener dying =
          (position, head) -> {
            throw new IllegalStateException("cut off");
          };
      assertThatThrownBy(
              () -> fixture.docket.engine().rebuild(List.of(InstanceReadModel.MODEL), dying))
          .hasMessage("cut off");
      assertThat(fixture.answers()).isEqualTo(answers);
      fixture.execute("snapshot", MaintenanceFixture.stamp("a"));
    }
    assertThat(count(location, "docket_snapshot")).isEqualTo(1);
    sql(location, sql -> sql.execute("create table docket_r900_left (n int)"));
    new OfflineMaintenance(location).rebuild(List.of(), ProgressListener.NONE);
    assertThat(sql(location, RestoreContract::tables)).doesNotContain("docket_r900_left");
    assertThat(count(location, "docket_snapshot")).isZero();
  }

  @Test
  void aVerificationsTotalIsTheWholeLogThoughAProjectionTrails() {
    try (var fixture = new MaintenanceFixture(imported(), folder)) {
      fixture.docket.call(new SearchRecords(CLERK, RecordFilter.ANY, null, 1));
      fixture.execute("later", MaintenanceFixture.stamp("a"));

      Job done = fixture.await(fixture.docket.call(new StartVerification(ADMIN, null, null)));

      assertThat(done.verification().projections()).contains("records");
      assertThat(done.head()).isEqualTo(done.verification().position());
    }
  }

  @Test
  void aJobOutlivesItsNodeAndOnlyAnAdministratorIsServed() {
    Location location = empty();
    Job done;
    try (var fixture = new MaintenanceFixture(location, folder)) {
      done = fixture.await(fixture.docket.call(new StartVerification(ADMIN, null, null)));
      assertThat(done.verification().ok()).isTrue();
    }
    try (var next = new MaintenanceFixture(location, folder)) {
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
    try (var fixture = new MaintenanceFixture(location, folder)) {
      assertThat(fixture.answers()).isEqualTo(answers);
      fixture.assertSendsNothing();
      assertThat(fixture.docket.call(VerifyLog.by(ADMIN)).findings()).isEmpty();
    }
  }

  private Location empty() {
    return vendor() == DatabaseVendor.H2 ? Location.folder(folder) : TestDatabases.create(vendor());
  }

  private Location imported() {
    Location location = empty();
    new OfflineMaintenance(location)
        .importFrom(new ByteArrayInputStream(export), ProgressListener.NONE);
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
    try (Database database = Database.openWithoutMigrating(location)) {
      return JdbcStore.forWork(database)
          .runJob(
              connection -> {
                T result = work.apply(connection.sql());
                connection.commit();
                return result;
              });
    }
  }
}
