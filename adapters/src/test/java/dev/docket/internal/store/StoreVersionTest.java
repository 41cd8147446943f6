package dev.docket.internal.store;

import static dev.docket.internal.store.NotesNode.create;
import static dev.docket.internal.store.NotesNode.execute;
import static dev.docket.internal.store.NotesNode.titles;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.docket.error.RefusedException;
import dev.docket.error.StartupException;
import dev.docket.internal.assembly.DocketAssembly;
import dev.docket.internal.assembly.OfflineMaintenance;
import dev.docket.internal.projection.engine.ProgressListener;
import dev.docket.jdbc.Location;
import dev.docket.runtime.DocketSettings;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Stores of other versions, and nodes of several versions on one store. */
class StoreVersionTest {
  /** The steps that mark a store as format 2, undone last to first. */
  private static final List<String> UNDO =
      List.of(
          "update docket_head set min_writer = 1",
          "alter table docket_head drop column min_writer",
          "alter table docket_head rename column catalog_epoch to epoch",
          "update docket_head set format = 1");

  /** How format 1 commits. */
  private static final String OLD_COMMIT = "update docket_head set epoch = epoch where id = 1";

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({"POSTGRESQL, 4", "H2, 4", "H2, 3", "H2, 2", "H2, 1"})
  void anOlderStoreIsMarkedWhereverAKillLeftOff(DatabaseVendor vendor, int stepsLeft)
      throws SQLException {
    Location location = TestDatabases.reopenable(vendor, folder);
    try (DocketAssembly node = NotesNode.start(location)) {
      create(node, "old");
    }
    LogTampering.unpackIntoRows(location);
    execute(
        location,
        "drop table docket_block, docket_stream",
        "delete from docket_migration where version > '1'");
    execute(location, "update docket_read_model set shape = 'older' where name = 'instances'");
    execute(location, UNDO.subList(0, stepsLeft).toArray(String[]::new));

    assertThat(new OfflineMaintenance(location).verify(null, ProgressListener.NONE).findings())
        .isEmpty();
    if (stepsLeft == UNDO.size()) {
      execute(location, OLD_COMMIT); // Verifying has changed nothing.
    }
    try (DocketAssembly node = NotesNode.start(location)) {
      create(node, "new");
      assertThat(titles(node)).containsExactlyInAnyOrder("old", "new");
      List<?> row =
          node.engine()
              .store()
              .read(
                  snapshot ->
                      snapshot
                          .sql()
                          .fetchSingle("select format, min_writer from docket_head")
                          .intoList());
      assertThat(row).isEqualTo(List.of(2, 2));
      assertThatThrownBy(() -> execute(location, OLD_COMMIT)).hasMessageContaining("epoch");
    }
  }

  @ParameterizedTest
  @EnumSource
  void aRunningNodeRefusesEverythingOnceANewerOneHasShutItOut(DatabaseVendor vendor)
      throws SQLException {
    Location location = TestDatabases.reopenable(vendor, folder);
    // With a clock that stands still the writer is never idle, and so commits without looking
    // first.
    var still = Clock.fixed(Instant.now(), ZoneOffset.UTC);
    try (DocketAssembly node = NotesNode.start(DocketSettings.of(location).withClock(still))) {
      create(node, "first");
      create(node, "second");
      execute(location, "update docket_head set min_writer = 3");

      assertCannotWrite(node);
      assertThatThrownBy(() -> titles(node)).hasMessageContaining("is in format 3");
    }
    assertThatThrownBy(() -> NotesNode.start(location))
        .isInstanceOf(StartupException.class)
        .hasMessageContaining("is in format 3");
  }

  @ParameterizedTest
  @EnumSource
  void aProjectionThatThisVersionLacksIsNotPassedOver(DatabaseVendor vendor) throws SQLException {
    Location location = TestDatabases.reopenable(vendor, folder);
    try (DocketAssembly node = NotesNode.start(location)) {
      execute(
          location,
          "insert into docket_read_model values ('forecasts', 99, '1', 1)",
          "update docket_head set catalog_epoch = catalog_epoch + 1");
      assertCannotWrite(node);
    }
    assertThatThrownBy(() -> NotesNode.start(location))
        .isInstanceOf(StartupException.class)
        .hasMessageContaining("\"forecasts\", which this Docket cannot keep");
  }

  @ParameterizedTest
  @EnumSource
  void aProjectionOfAnotherShapeIsNotPassedOver(DatabaseVendor vendor) throws SQLException {
    Location location = TestDatabases.reopenable(vendor, folder);
    try (DocketAssembly node = NotesNode.start(location)) {
      execute(
          location,
          "update docket_read_model set shape = 'newer' where name = 'clusters'",
          "update docket_head set catalog_epoch = catalog_epoch + 1");
      assertCannotWrite(node);
    }
    try (DocketAssembly node = NotesNode.start(location)) {
      assertThat(create(node, "refilled").error()).isNull();
    }
  }

  private static void assertCannotWrite(DocketAssembly node) {
    assertThat(
            catchThrowableOfType(RefusedException.class, () -> create(node, "late"))
                .problem()
                .code())
        .isEqualTo("STORE_UNAVAILABLE");
    assertThat(node.health().writer()).isFalse();
  }
}
