package dev.docket.internal.assembly;

import static dev.docket.internal.assembly.MaintenanceFixture.ADMIN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.docket.internal.log.HashChain;
import dev.docket.internal.log.LogEntry;
import dev.docket.internal.projection.engine.JobConnection;
import dev.docket.internal.projection.engine.ProgressListener;
import dev.docket.internal.store.DatabaseVendor;
import dev.docket.internal.store.LogTampering;
import dev.docket.internal.store.TestDatabases;
import dev.docket.jdbc.Location;
import dev.docket.maintenance.TakeCheckpoint;
import dev.docket.maintenance.VerifyLog;
import dev.docket.proof.Checkpoint;
import dev.docket.proof.Finding;
import dev.docket.proof.Finding.Kind;
import dev.docket.proof.Verification;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/**
 * Each test damages the tables of one Docket, and they are put back after it. Its log is in format
 * 1's rows, which SQL can alter one by one. BlockLogTest damages blocks.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class VerifyContract {
  private final Map<String, String> copies = new HashMap<>();
  private Path folder;
  private MaintenanceFixture fixture;
  private Checkpoint checkpoint;
  private long head;

  abstract DatabaseVendor vendor();

  @BeforeAll
  void start(@TempDir Path temporary) {
    folder = temporary;
    Location location = TestDatabases.reopenable(vendor(), folder.resolve("data"));
    new MaintenanceFixture(location, folder).fill().close();
    LogTampering.unpackIntoRows(location);
    fixture = new MaintenanceFixture(location, folder);
    checkpoint = fixture.docket.call(new TakeCheckpoint(ADMIN));
    head = checkpoint.position();
  }

  @AfterEach
  void restore() {
    copies.forEach(
        (table, copy) ->
            sql(
                "delete from " + table,
                "insert into " + table + " select * from " + copy,
                "drop table " + copy));
    copies.clear();
  }

  @AfterAll
  void stop() {
    if (fixture != null) {
      fixture.close();
    }
  }

  @Test
  void aSoundLogVerifiesAndKeepsNoScratchTables() {
    String tables = "select count(*) from information_schema.tables";
    long before = number(tables);
    Verification found = verify(checkpoint);
    assertThat(found.findings()).isEmpty();
    assertThat(found.position()).isEqualTo(head);
    assertThat(found.link()).isEqualTo(checkpoint.link());
    assertThat(found.documents()).isEqualTo(1);
    assertThat(found.snapshots()).isEqualTo(2);
    assertThat(found.projections()).contains("instances", "receipts", "clusters", "outbox");
    assertThat(number(tables)).isEqualTo(before);
  }

  @Test
  void aChangeToAnyColumnIsCaughtAtItsPosition() {
    for (String change :
        List.of(
            "payload = metadata",
            "metadata = payload",
            "tenant = 'other'",
            "stream = 'x/y'",
            "sequence = 900",
            "type = 'other'",
            "revision = 2",
            "time_us = time_us + 1",
            "link = payload")) {
      damage("docket_event", "update docket_event set " + change + " where position = 20");
      assertFinds(null, Kind.LINK, 20L);
      restore();
    }
  }

  @Test
  void aDeletedRowIsNamed() {
    damage("docket_event", "delete from docket_event where position = 17");
    assertFinds(null, Kind.POSITION, 17L);
  }

  @Test
  void anInsertedRowIsCaughtWhereverItIsPut() {
    String copy =
        "insert into docket_event select %s, stream, 900, type, revision, tenant, time_us, metadata, payload, link"
            + " from docket_event where position = 11";
    damage(
        "docket_event",
        "update docket_event set position = position + 100000 where position >= 12",
        "update docket_event set position = position - 99999 where position > 100000",
        copy.formatted(12));
    assertFinds(null, Kind.LINK, 12L);
    restore();
    damage("docket_event", copy.formatted(0));
    assertFinds(null, Kind.POSITION, 0L);
    restore();
    damage("docket_event", copy.formatted(1L << 60));
    assertFinds(null, Kind.POSITION, head + 1);
  }

  @Test
  void reorderedRowsAreCaughtAtTheFirst() {
    damage(
        "docket_event",
        "update docket_event set position = -1 where position = 30",
        "update docket_event set position = 30 where position = 33",
        "update docket_event set position = 33 where position = -1");
    assertFinds(null, Kind.LINK, 30L);
  }

  @Test
  void aCutTailIsCaughtByItsUnitOrTheHeadRowOrTheCheckpoint() {
    damage("docket_event", "delete from docket_event where position = " + head);
    assertFinds(null, Kind.UNIT, head);
    long cut = number("select max(position) from docket_event where type = 'action.seed'");
    sql("delete from docket_event where position >= " + cut);
    assertFinds(null, Kind.HEAD, cut);
    relink();
    assertFinds(checkpoint, Kind.CHECKPOINT, cut);
  }

  @Test
  void aLogRewrittenWithFreshLinksIsCaughtByTheCheckpointAlone() {
    damage("docket_event", "update docket_event set time_us = time_us - 5 where position = 1");
    relink();
    assertThat(verify(null).findings()).isEmpty();
    assertFinds(checkpoint, Kind.CHECKPOINT, head);
  }

  @Test
  void freshLinksHideNoBrokenRule() {
    long created = position("instance.created", "/b");
    Map.of(
            "sequence = 4",
            Kind.SEQUENCE,
            "tenant = 'other'",
            Kind.ENTRY,
            "time_us = 1",
            Kind.ENTRY,
            "revision = 2",
            Kind.FORMAT,
            "metadata = (select metadata from docket_event where position = " + head + ")",
            Kind.UNIT)
        .forEach(
            (change, kind) -> {
              damage(
                  "docket_event",
                  "update docket_event set " + change + " where position = " + created);
              relink();
              assertFinds(null, kind, created);
              restore();
            });
  }

  @Test
  void evidenceThatIsAlteredOrGoneIsNamedByTheEventThatCitesIt() {
    long journal =
        number(
            "select min(position) from docket_event where type = 'action.journal' and position > "
                + (position("instance.created", "/c") + 2));
    damage(
        "docket_evidence", "update docket_evidence set content = (select link from docket_head)");
    assertThat(assertFinds(null, Kind.EVIDENCE, journal).message()).contains("does not match");
    sql("delete from docket_evidence");
    assertThat(assertFinds(null, Kind.EVIDENCE, journal).message()).contains("is missing");
  }

  @Test
  void anAlteredSnapshotIsCaught() {
    long at =
        number(
            "select position from docket_event e join docket_snapshot s on e.stream = s.stream and e.sequence = s.sequence"
                + " - 1 where s.stream like 'instance%'");
    damage(
        "docket_snapshot",
        "update docket_snapshot set sequence = sequence - 1 where stream like 'instance%'");
    assertFinds(null, Kind.SNAPSHOT, at);
  }

  @Test
  void aRowThatIsAlteredOrMissingIsNamedWithTheEventThatLastWroteIt() {
    String files = tableHolding("a");
    damage(files, "update " + files + " set version = 7 where id = 'a'");
    assertThat(assertFinds(null, Kind.TABLE, position("instance.changed", "/a")).message())
        .contains(files, "id \"a\"", "differs from the log in version");
    restore();
    String shelves = tableHolding("s");
    damage(shelves, "delete from " + shelves);
    // The shelf's count was last written by an event on another stream.
    assertThat(assertFinds(null, Kind.TABLE, position("instance.created", "/c")).message())
        .contains("is missing");
  }

  @Test
  void projectionsBehindTheWriterAreComparedAsFarAsTheyHaveRead() {
    var asyncModels = fixture.docket.asyncModels();
    asyncModels.models().forEach(model -> asyncModels.rebuild(model, ProgressListener.NONE));
    try {
      assertThat(verify(null).findings()).isEmpty();
      assertThat(verify(null).projections()).contains("records", "history");
      String versions =
          tables("history%\\_e_").stream()
              .filter(table -> number("select count(*) from " + table + " where id = 'c'") > 0)
              .findFirst()
              .orElseThrow();
      damage(versions, "update " + versions + " set version = 7 where id = 'c' and latest");
      assertThat(assertFinds(null, Kind.TABLE, head).message()).contains("history");
    } finally {
      sql("delete from docket_trailing_model"); // So that other tests compare less.
    }
  }

  @Test
  void aRowThatTheLogDoesNotGiveIsNamed() {
    String receipts = tables("r%receipt").get(0);
    damage(receipts, "insert into " + receipts + " select link, 3 from docket_head");
    assertThat(assertFinds(null, Kind.TABLE, null).message())
        .contains(checkpoint.link(), "is not in the log");
  }

  @Test
  void onlyACheckpointSignedByThePinnedKeyIsTaken() throws Exception {
    var moved =
        new Checkpoint(
            1,
            head - 1,
            checkpoint.link(),
            checkpoint.at(),
            checkpoint.publicKey(),
            checkpoint.signature());
    assertThatThrownBy(() -> verify(moved)).hasMessageContaining("signature");
    assertThatThrownBy(() -> fixture.docket.call(new VerifyLog(ADMIN, checkpoint, "another")))
        .hasMessageContaining("another public key");
    assertThat(Files.getPosixFilePermissions(folder.resolve("checkpoint.key")))
        .isEqualTo(PosixFilePermissions.fromString("rw-------"));
  }

  private Verification verify(Checkpoint kept) {
    return fixture.docket.call(new VerifyLog(ADMIN, kept, kept == null ? null : kept.publicKey()));
  }

  private Finding assertFinds(Checkpoint kept, Kind kind, Long position) {
    Verification found = verify(kept);
    assertThat(found.ok()).isFalse();
    assertThat(found.findings()).hasSize(1);
    Finding finding = found.findings().get(0);
    assertThat(finding)
        .extracting(Finding::kind, Finding::position)
        .containsExactly(kind, position);
    return finding;
  }

  /** What a forger would do last: makes every link, and the head row, fit. */
  private void relink() {
    damage("docket_head");
    work(
        connection -> {
          byte[] link = HashChain.origin();
          LogEntry last = null;
          for (LogEntry entry : connection.log().page(0, head, Set.of())) {
            link = HashChain.link(link, entry);
            last = entry;
            connection
                .sql()
                .execute(
                    "update docket_event set link = ? where position = ?", link, entry.position());
          }
          return connection
              .sql()
              .execute(
                  "update docket_head set position = ?, link = ?, time_us = ?",
                  last.position(),
                  link,
                  last.timeMicros());
        });
  }

  private void damage(String table, String... statements) {
    if (copies.putIfAbsent(table, "copy_" + table) == null) {
      sql("create table copy_" + table + " as select * from " + table);
    }
    sql(statements);
  }

  private long position(String type, String streamEnd) {
    return number(
        "select max(position) from docket_event where type = '%s' and stream like '%%%s'"
            .formatted(type, streamEnd));
  }

  private String tableHolding(String id) {
    return tables("r%\\_e_").stream()
        .filter(table -> number("select count(*) from " + table + " where id = '" + id + "'") == 1)
        .findFirst()
        .orElseThrow();
  }

  private List<String> tables(String pattern) {
    return work(
        connection ->
            connection
                .sql()
                .fetch(
                    "select table_name from information_schema.tables where table_name like ?",
                    "docket\\_" + pattern)
                .getValues(0, String.class));
  }

  private long number(String query) {
    return work(connection -> connection.sql().fetchOne(query).get(0, Long.class));
  }

  private void sql(String... statements) {
    work(connection -> List.of(statements).stream().map(connection.sql()::execute).toList());
  }

  private <T> T work(Function<JobConnection, T> job) {
    return fixture
        .docket
        .engine()
        .store()
        .runJob(
            connection -> {
              T result = job.apply(connection);
              connection.commit();
              return result;
            });
  }
}
