package dev.docket.verifying;

import dev.docket.log.LogReader;
import dev.docket.readmodel.Scratch;
import dev.docket.readmodel.Workshop;
import dev.docket.verifying.TableComparison.Difference;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Finds the event that last wrote a row, for any read model, by filling it again and watching the
 * row. Only the stretches that leave the row in its last state are folded an event at a time.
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
   * The scratch edition must be empty, and the row must be {@code last} at {@code upTo}.
   *
   * @param byUnit for a keeper that writes only whole units of work: a unit's last event is named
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
