package dev.docket.internal.blueprint.model;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One member of an action's payload, or of a row in a list. */
public record Input(
    String name,
    String token,
    FieldType type,
    Presentation presentation,
    boolean required,
    @Nullable Object defaultValue) {
  /** The members of its rows, or none if it is not a list of rows. */
  public Map<String, Input> members() {
    return item() instanceof FieldType.RowOf row ? row.fields() : Map.of();
  }

  /** Its type, or that of the items inside all its lists. */
  public FieldType item() {
    FieldType item = type;
    while (item instanceof FieldType.ListOf list) {
      item = list.item();
    }
    return item;
  }

  /** The order for a form. A linked program keeps inputs in the order of their names. */
  public static List<Input> asAuthored(Map<String, Input> inputs) {
    return inputs.values().stream()
        .sorted(Comparator.comparingInt(input -> input.presentation().order()))
        .toList();
  }
}
