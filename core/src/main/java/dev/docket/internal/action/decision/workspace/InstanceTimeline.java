package dev.docket.internal.action.decision.workspace;

import dev.docket.internal.blueprint.model.Entity;
import dev.docket.internal.blueprint.model.InstanceKey;
import dev.docket.internal.blueprint.model.Row;
import org.jspecify.annotations.Nullable;

/** The rows of one instance during a request: the stored row, then the row after each write. */
public final class InstanceTimeline {
  /**
   * The moment after every write. Any other moment is the number of writes that the request had
   * made by then.
   */
  public static final int NOW = Integer.MAX_VALUE;

  /** One replacement of a row, made at a moment. */
  public record Entry(
      InstanceTimeline timeline,
      @Nullable Row before,
      Row after,
      int moment,
      @Nullable Entry previous) {}

  private final Entity entity;
  private final InstanceKey key;
  private boolean loaded;
  private @Nullable Row stored;
  private @Nullable Entry latest;

  InstanceTimeline(Entity entity, InstanceKey key) {
    this.entity = entity;
    this.key = key;
  }

  public Entity entity() {
    return entity;
  }

  public InstanceKey key() {
    return key;
  }

  /** Whether the stored row has been read from the state. */
  boolean isLoaded() {
    return loaded;
  }

  boolean wasStored() {
    return stored != null;
  }

  void initialise(@Nullable Row row) {
    loaded = true;
    stored = row;
  }

  Entry append(Row row, int moment) {
    latest = new Entry(this, at(NOW), row, moment, latest);
    return latest;
  }

  /** The row or its tombstone. Null if there was neither. */
  public @Nullable Row at(int moment) {
    Entry entry = entryAt(moment);
    return entry == null ? stored : entry.after();
  }

  /** Like {@link #at}, but gives the last live row of an instance that this request deleted. */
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
