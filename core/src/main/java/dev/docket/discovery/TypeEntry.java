package dev.docket.discovery;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.docket.internal.blueprint.model.FieldType;
import dev.docket.internal.blueprint.model.FieldValues;
import dev.docket.internal.json.ExactJson;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** A type with the options that apply to it, under the names that a program gives them. */
public record TypeEntry(
    String type,
    @Nullable Integer minLength,
    @Nullable Integer maxLength,
    @Nullable String pattern,
    @Nullable Integer scale,
    @ExactJson @Nullable JsonNode min,
    @ExactJson @Nullable JsonNode max,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> choices,
    @Nullable String to,
    @Nullable Integer maxItems) {
  static TypeEntry describe(FieldType type) {
    FieldType.Text text = type instanceof FieldType.Text limits ? limits : null;
    Object min = null;
    Object max = null;
    if (type instanceof FieldType.Whole whole) {
      min = whole.min();
      max = whole.max();
    } else if (type instanceof FieldType.Decimal decimal) {
      min = decimal.min();
      max = decimal.max();
    }
    return new TypeEntry(
        type.typeName(),
        text == null ? null : text.minLength(),
        text == null ? null : text.maxLength(),
        text == null || text.pattern() == null ? null : text.pattern().pattern(),
        type instanceof FieldType.Decimal decimal ? decimal.scale() : null,
        written(min),
        written(max),
        type instanceof FieldType.Choice choice ? choice.choices() : List.of(),
        type instanceof FieldType.Ref ref ? ref.to() : null,
        type instanceof FieldType.ListOf list ? list.maxItems() : null);
  }

  static @Nullable JsonNode written(@Nullable Object value) {
    return value == null ? null : FieldValues.write(value);
  }
}
