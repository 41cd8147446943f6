package dev.docket.internal.deployment;

import dev.docket.internal.blueprint.expression.FileValue;
import dev.docket.internal.blueprint.model.FieldType;
import dev.docket.internal.blueprint.model.FieldValues;
import dev.docket.internal.json.InvalidValue;
import dev.docket.internal.json.Json;
import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Converts a value to another type through its wire form, if nothing is lost on the way. */
public final class ValueConversion {
  private ValueConversion() {}

  /** Whether every value of one type has a form in the other. */
  static boolean widens(FieldType was, FieldType type) {
    if (was instanceof FieldType.ListOf former && type instanceof FieldType.ListOf list) {
      return widens(former.item(), list.item());
    }
    return type instanceof FieldType.Text
        && (was instanceof FieldType.Whole
            || was instanceof FieldType.Decimal
            || was == FieldType.Plain.DATE
            || was == FieldType.Plain.BOOLEAN);
  }

  /** Checks no constraint but the scale. Throws {@link InvalidValue}. */
  public static @Nullable Object convert(FieldType type, @Nullable Object value) {
    if (value == null) {
      return null;
    }
    if (value instanceof FileValue) {
      if (type instanceof FieldType.File) {
        return value;
      }
      throw new InvalidValue("cannot be made from a file");
    }
    if (value instanceof List<?> items) {
      if (type instanceof FieldType.ListOf list) {
        return FieldValues.mapItems(items, item -> convert(list.item(), item));
      }
      throw new InvalidValue("cannot be made from a list");
    }
    JsonNode wire = FieldValues.write(value);
    String text = wire.asString();
    if (type instanceof FieldType.Text) {
      return text;
    }
    if (type == FieldType.Plain.BOOLEAN && text.matches("true|false")) {
      return Boolean.valueOf(text);
    }
    if (type instanceof FieldType.Whole || type instanceof FieldType.Decimal) {
      if (!text.matches("-?(0|[1-9][0-9]{0,99})(\\.[0-9]{1,100})?")) {
        throw new InvalidValue("must be a number with no other characters");
      }
      wire = Json.NODES.numberNode(new BigDecimal(text));
    }
    return FieldValues.parse(type, wire);
  }
}
