package dev.docket.internal.action.decision;

import dev.docket.internal.blueprint.expression.ValueLimits;
import dev.docket.internal.blueprint.model.FieldValues;
import dev.docket.internal.json.Json;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Converts what a {@link FunctionAdapter} returns to the JSON that a seed keeps. */
public final class FunctionAnswers {
  private FunctionAnswers() {}

  /** Throws {@link IllegalArgumentException} for a class that has no exact form, such as Double. */
  public static JsonNode toJson(@Nullable Object answer) {
    return toJson(answer, 0);
  }

  private static JsonNode toJson(@Nullable Object answer, int depth) {
    if (answer instanceof List<?> items) {
      return Json.array()
          .addAll(items.stream().map(item -> toJson(item, ValueLimits.deeper(depth))).toList());
    }
    if (answer instanceof Map<?, ?> members) {
      ObjectNode row = Json.object();
      members.forEach(
          (name, member) -> row.set((String) name, toJson(member, ValueLimits.deeper(depth))));
      return row;
    }
    Object value = ValueLimits.normalizeNumber(answer);
    if (value == null
        || Stream.of(
                String.class,
                Long.class,
                BigDecimal.class,
                Boolean.class,
                LocalDate.class,
                Instant.class)
            .anyMatch(type -> type.isInstance(value))) {
      return FieldValues.write(value);
    }
    throw new IllegalArgumentException(
        "A function cannot answer with a "
            + value.getClass().getName()
            + ". See FunctionCall for the classes that it can.");
  }
}
