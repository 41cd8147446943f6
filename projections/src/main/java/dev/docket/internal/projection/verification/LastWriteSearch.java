package dev.docket.internal.projection.verification;

import dev.docket.internal.log.LogReader;
import dev.docket.internal.projection.engine.JobConnection;
import dev.docket.internal.projection.engine.ScratchReadModel;
import dev.docket.internal.projection.verification.TableComparison.RowDifference;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Finds the event that last wrote a row of any read model, by rebuilding the model and watching the
 * row. It applies a page of events at a time, and repeats a page event by event only if that page
 * leaves the row in its final state.
 */
final class LastWriteSearch {
  private final JobConnection workshop;
  private final ScratchReadModel scratch;
  private final RowDifference row;
  private Optional<Map<String, @Nullable Object>> seen = Optional.empty();
  private long position;

  private LastWriteSearch(JobConnection workshop, ScratchReadModel scratch, RowDifference row) {
    this.workshop = workshop;
    this.scratch = scratch;
    this.row = row;
  }

  /**
   * The scratch tables must be empty, and the row must equal {@code last} at {@code upTo}.
   *
   * @param byUnit true for a projector that writes only whole units of work; the result is then a
   *     unit's last event
   */
  static long of(
      JobConnection workshop,
      ScratchReadModel scratch,
      RowDifference row,
      Map<String, @Nullable Object> last,
      long upTo,
      boolean byUnit) {
    var search = new LastWriteSearch(workshop, scratch, row);
    while (scratch.position() < upTo) {
      search.searchUpTo(
          workshop.log().endOfUnit(Math.min(upTo, scratch.position() + LogReader.PAGE)),
          last,
          byUnit);
    }
    return search.position;
  }

  private void searchUpTo(long end, Map<String, @Nullable Object> last, boolean byUnit) {
    var before = seen;
    scratch.project(end);
    if (changed() && same(seen, Optional.of(last))) {
      scratch.rollBack();
      seen = before;
      while (byUnit && scratch.position() < end) {
        scratch.project(workshop.log().endOfUnit(scratch.position() + 1));
        noteChange(scratch.position());
      }
      scratch.project(
          end,
          (keeper, event) -> {
            keeper.apply(event);
            keeper.flush();
            noteChange(event.position());
          });
    }
    scratch.commit();
  }

  private void noteChange(long at) {
    if (changed()) {
      position = at;
    }
  }

  private boolean changed() {
    var before = seen;
    seen = row.in(workshop.sql(), scratch.version());
    return !same(before, seen);
  }

  private static boolean same(
      Optional<Map<String, @Nullable Object>> one, Optional<Map<String, @Nullable Object>> other) {
    if (one.isEmpty() || other.isEmpty()) {
      return one.isEmpty() == other.isEmpty();
    }
    return TableComparison.differing(one.get(), other.get()).isEmpty();
  }
}
