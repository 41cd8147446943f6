package dev.docket.jdbc;

import static dev.docket.jdbc.Notes.create;
import static dev.docket.jdbc.Notes.execute;
import static dev.docket.jdbc.Notes.titles;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.docket.error.RefusedException;
import dev.docket.error.StartupException;
import dev.docket.readmodel.Progress;
import dev.docket.runtime.DocketRuntime;
import dev.docket.runtime.DocketSettings;
import dev.docket.runtime.Offline;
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
class StoreFormatTest {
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
  void anOlderStoreIsMarkedWhereverAKillLeftOff(Vendor vendor, int stepsLeft) throws SQLException {
    Location location = location(vendor);
    try (DocketRuntime node = Notes.start(location)) {
      create(node, "old");
    }
    execute(location, "update docket_read_model set shape = 'older' where name = 'instances'");
    execute(location, UNDO.subList(0, stepsLeft).toArray(String[]::new));

    assertThat(new Offline(location).verify(null, Progress.NONE).findings()).isEmpty();
    if (stepsLeft == UNDO.size()) {
      execute(location, OLD_COMMIT); // Verifying has changed nothing.
    }
    try (DocketRuntime node = Notes.start(location)) {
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
  void aRunningNodeCannotCommitOnceANewerOneHasShutItOut(Vendor vendor) throws SQLException {
    Location location = location(vendor);
    // With a clock that stands still the writer is never idle, and so commits without looking
    // first.
    var still = Clock.fixed(Instant.now(), ZoneOffset.UTC);
    try (DocketRuntime node = Notes.start(DocketSettings.of(location).withClock(still))) {
      create(node, "first");
      create(node, "second");
      execute(location, "update docket_head set min_writer = 3");

      assertCannotWrite(node);
      assertThat(titles(node)).containsExactlyInAnyOrder("first", "second");
    }
    assertThatThrownBy(() -> Notes.start(location))
        .isInstanceOf(StartupException.class)
        .hasMessageContaining("only in format 3 or later");
  }

  @ParameterizedTest
  @EnumSource
  void aProjectionThatThisVersionLacksIsNotPassedOver(Vendor vendor) throws SQLException {
    Location location = location(vendor);
    try (DocketRuntime node = Notes.start(location)) {
      execute(
          location,
          "insert into docket_read_model values ('forecasts', 99, '1', 1)",
          "update docket_head set catalog_epoch = catalog_epoch + 1");
      assertCannotWrite(node);
    }
    assertThatThrownBy(() -> Notes.start(location))
        .isInstanceOf(StartupException.class)
        .hasMessageContaining("\"forecasts\", which this Docket cannot keep");
  }

  @ParameterizedTest
  @EnumSource
  void aProjectionOfAnotherShapeIsNotPassedOver(Vendor vendor) throws SQLException {
    Location location = location(vendor);
    try (DocketRuntime node = Notes.start(location)) {
      execute(
          location,
          "update docket_read_model set shape = 'newer' where name = 'clusters'",
          "update docket_head set catalog_epoch = catalog_epoch + 1");
      assertCannotWrite(node);
    }
    try (DocketRuntime node = Notes.start(location)) {
      assertThat(create(node, "refilled").error()).isNull();
    }
  }

  private static void assertCannotWrite(DocketRuntime node) {
    assertThat(
            catchThrowableOfType(RefusedException.class, () -> create(node, "late"))
                .problem()
                .code())
        .isEqualTo("STORE_UNAVAILABLE");
    assertThat(node.health().writer()).isFalse();
  }

  private Location location(Vendor vendor) {
    return vendor == Vendor.H2 ? Location.folder(folder) : TestDatabases.create(vendor);
  }
}
