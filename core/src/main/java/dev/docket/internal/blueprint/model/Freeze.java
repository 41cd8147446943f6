package dev.docket.internal.blueprint.model;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A computed field's {@code freezeOn}. A frozen value must outlive its formula, so it is in the
 * log, in two hidden stored fields.
 *
 * @param lifecycle the field that holds the states
 * @param flag the hidden field that is true while the value is frozen, and otherwise absent
 * @param kept the hidden field that holds the frozen value, which may itself be absent
 */
public record Freeze(String lifecycle, Set<String> states, String flag, String kept) {
  public boolean isFrozen(Row row) {
    return row.get(row.entity().field(flag)) != null;
  }

  public boolean isInState(Row row) {
    return row.get(row.entity().field(lifecycle)) instanceof String state && states.contains(state);
  }

  /** Sets the hidden fields among an instance's values. A value counts only if it is frozen. */
  public void set(
      Entity entity, @Nullable Object[] values, boolean frozen, @Nullable Object value) {
    values[entity.field(flag).slot()] = frozen ? true : null;
    values[entity.field(kept).slot()] = frozen ? value : null;
  }
}
