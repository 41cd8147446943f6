package dev.docket.decision;

import dev.docket.blueprint.Entity;
import dev.docket.state.InstanceKey;
import dev.docket.state.Row;
import org.jspecify.annotations.Nullable;

/** One instance through a request: as the state had it, then as each write left it. */
final class Timeline {
  /** A moment that follows every write. Any other is the number of writes made by then. */
  static final int NOW = Integer.MAX_VALUE;

  /** One replacement of a row, made at a moment. */
  record Entry(
      Timeline timeline, @Nullable Row before, Row after, int moment, @Nullable Entry previous) {}

  private final Entity entity;
  private final InstanceKey key;
  private boolean known;
  private @Nullable Row stored;
  private @Nullable Entry latest;

  Timeline(Entity entity, InstanceKey key) {
    this.entity = entity;
    this.key = key;
  }

  Entity entity() {
    return entity;
  }

  InstanceKey key() {
    return key;
  }

  /** Whether the state has been asked. */
  boolean isKnown() {
    return known;
  }

  boolean wasStored() {
    return stored != null;
  }

  void begin(@Nullable Row row) {
    known = true;
    stored = row;
  }

  Entry append(Row row, int moment) {
    latest = new Entry(this, at(NOW), row, moment, latest);
    return latest;
  }

  /** The row or its tombstone. Null if there was neither. */
  @Nullable Row at(int moment) {
    Entry entry = entryAt(moment);
    return entry == null ? stored : entry.after();
  }

  /** As {@link #at}, but an instance that this request deleted is as it last was. */
  @Nullable Row lastAlive(int moment) {
    Entry entry = entryAt(moment);
    if (entry == null) {
      return stored == null || stored.deleted() ? null : stored;
    }
    return entry.after().deleted() ? entry.before() : entry.after();
  }

  private @Nullable Entry entryAt(int moment) {
    Entry entry = latest;
    while (entry != null && entry.moment() >= moment) {
      entry = entry.previous();
    }
    return entry;
  }
}
