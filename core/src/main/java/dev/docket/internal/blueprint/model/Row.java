package dev.docket.internal.blueprint.model;

import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * An instance at one moment: its stored and computed values, by slot.
 *
 * @param creationPosition orders instances by age: the log position of the event that created it
 * @param values not copied, so the caller must not change the array once the row is shared
 */
@SuppressWarnings("ArrayRecordComponent") // The accessor copies it, and equals compares its items.
public record Row(
    Entity entity,
    String id,
    long version,
    long creationPosition,
    boolean deleted,
    @Nullable Object[] values) {
  /**
   * A value beyond every log position. A decision numbers the instances that it creates from here,
   * so that they sort in order of creation and after all stored ones until the log gives them a
   * real position.
   */
  public static final long PROVISIONAL_POSITION = 1L << 62;

  /** What a value is taken to occupy, in addition to its text. */
  private static final int VALUE_BYTES = 56;

  /** The row of a deleted instance. It is kept so that the id is never used again. */
  public static Row tombstone(Entity entity, String id, long version, long creationPosition) {
    return new Row(entity, id, version, creationPosition, true, new Object[entity.fields().size()]);
  }

  public InstanceKey key() {
    return new InstanceKey(entity.name(), id);
  }

  public @Nullable Object get(Field field) {
    return values[field.slot()];
  }

  /** A copy of the values, to build the next row from. */
  @Override
  public @Nullable Object[] values() {
    return values.clone();
  }

  public Row with(long version, @Nullable Object[] values) {
    return new Row(entity, id, version, creationPosition, deleted, values);
  }

  /** An estimate of the heap that its values occupy. */
  public long heapBytes() {
    long bytes = 0;
    for (Object value : values) {
      List<?> items = FieldValues.asList(value);
      long parts = items == null ? 1 : 1L + items.size();
      bytes += parts * VALUE_BYTES + 2 * FieldValues.length(value);
    }
    return bytes;
  }

  public Row withCreationPosition(long position) {
    return new Row(entity, id, version, position, deleted, values);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Row row
        && key().equals(row.key())
        && version == row.version
        && creationPosition == row.creationPosition
        && deleted == row.deleted
        && Arrays.equals(values, row.values);
  }

  @Override
  public int hashCode() {
    return Objects.hash(entity.name(), id, version);
  }

  @Override
  public String toString() {
    return "%s %s v%s %s"
        .formatted(entity.name(), id, version, deleted ? "deleted" : Arrays.toString(values));
  }
}
