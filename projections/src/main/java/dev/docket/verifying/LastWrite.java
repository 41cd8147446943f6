package dev.docket.verifying;

import dev.docket.log.LogReader;
import dev.docket.readmodel.Scratch;
import dev.docket.readmodel.Workshop;
import dev.docket.verifying.TableComparison.Difference;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Finds the event that last wrote a row of any read model, by rebuilding the model and watching the
 * row. It applies a page of events at a time, and repeats a page event by event only if that page
 * leaves the row in its final state.
 */
final class LastWrite {
  private final Workshop workshop;
  private final Scratch scratch;
  private final Difference row;
  private Optional<Map<String, @Nullable Object>> seen = Optional.empty();
  private long position;

  private LastWrite(Workshop workshop, Scratch scratch, Difference row) {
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
      Workshop workshop,
      Scratch scratch,
      Difference row,
      Map<String, @Nullable Object> last,
      long upTo,
      boolean byUnit) {
    var search = new LastWrite(workshop, scratch, row);
    while (scratch.position() < upTo) {
      search.stretch(
          workshop.log().endOfUnit(Math.min(upTo, scratch.position() + LogReader.PAGE)),
          last,
          byUnit);
    }
    return search.position;
  }

  private void stretch(long end, Map<String, @Nullable Object> last, boolean byUnit) {
    var before = seen;
    scratch.fold(end);
    if (changed() && same(seen, Optional.of(last))) {
      scratch.rollBack();
      seen = before;
      while (byUnit && scratch.position() < end) {
        scratch.fold(workshop.log().endOfUnit(scratch.position() + 1));
        noteChange(scratch.position());
      }
      scratch.fold(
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
    seen = row.in(workshop.sql(), scratch.edition());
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
