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
  /** The order for a form. A linked program keeps inputs in the order of their names. */
  public static List<Input> asAuthored(Map<String, Input> inputs) {
    return inputs.values().stream()
        .sorted(Comparator.comparingInt(input -> input.presentation().order()))
        .toList();
  }
}
