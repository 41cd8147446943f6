package dev.docket.internal.projection.verification;

import dev.docket.internal.log.LogReader;
import dev.docket.internal.projection.engine.JobConnection;
import dev.docket.internal.projection.engine.ScratchReadModel;
import dev.docket.internal.projection.verification.TableComparison.RowDifference;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Finds the event that last wrote a row of any read model, by rebuilding the model and watching the
 * row. It applies a page of events at a time, and repeats a page event by event only if that page
 * leaves the row in its final state.
 */
final class LastWriteSearch {
  private final JobConnection job;
  private final ScratchReadModel scratch;
  private final RowDifference row;
  private Map<String, @Nullable Object> seen = Map.of();
  private long position;

  private LastWriteSearch(JobConnection job, ScratchReadModel scratch, RowDifference row) {
    this.job = job;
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
      JobConnection job,
      ScratchReadModel scratch,
      RowDifference row,
      Map<String, @Nullable Object> last,
      long upTo,
      boolean byUnit) {
    var search = new LastWriteSearch(job, scratch, row);
    while (scratch.position() < upTo) {
      search.searchUpTo(
          job.log().endOfUnit(job.log().advance(scratch.position(), LogReader.PAGE, upTo)),
          last,
          byUnit);
    }
    return search.position;
  }

  private void searchUpTo(long end, Map<String, @Nullable Object> last, boolean byUnit) {
    var before = seen;
    scratch.project(end);
    if (changed() && TableComparison.same(seen, last)) {
      scratch.rollBack();
      seen = before;
      while (byUnit && scratch.position() < end) {
        scratch.project(job.log().endOfUnit(scratch.position() + 1));
        noteChange(scratch.position());
      }
      scratch.project(
          end,
          (projector, event) -> {
            projector.apply(event);
            projector.flush();
            noteChange(event.place());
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
    seen = row.in(job.sql(), scratch.version());
    return !TableComparison.same(before, seen);
  }
}
