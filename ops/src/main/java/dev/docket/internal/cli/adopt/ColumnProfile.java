package dev.docket.internal.cli.adopt;

import dev.docket.internal.blueprint.expression.UnicodeText;
import dev.docket.internal.blueprint.model.FieldType;
import dev.docket.internal.blueprint.model.FieldValues;
import dev.docket.internal.blueprint.symbol.FieldTypeReader;
import dev.docket.internal.cli.adopt.Table.Column;
import dev.docket.internal.json.InvalidValue;
import dev.docket.internal.json.Json;
import dev.docket.internal.json.Scalars;
import dev.docket.internal.request.NameRules;
import java.math.BigDecimal;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** Sees a column's values, and declares a field that takes every one of them. */
final class ColumnProfile {
  /** For a number with no declared scale, whose future values may have more places than today's. */
  private static final int MIN_OPEN_SCALE = 6;

  private static final BigDecimal MAX_INTEGER = BigDecimal.valueOf(Scalars.MAX_SAFE_INTEGER);

  private final Column column;
  private final SqlType type;

  /** The widest type of the column's kind, or null for text. */
  private final @Nullable FieldType widest;

  private boolean unfit;
  private int longest;
  private int scale;
  private boolean blank;
  private boolean pastIntegers;

  ColumnProfile(Column column) {
    this.column = column;
    type = column.type();
    widest =
        switch (type.fieldType) {
          case "integer", "decimal" -> new FieldType.Decimal(FieldValues.MAX_SCALE, null, null);
          case "date" -> FieldType.Plain.DATE;
          case "timestamp" -> FieldType.Plain.TIMESTAMP;
          default -> null;
        };
  }

  void add(String value) {
    longest = Math.max(longest, value.codePointCount(0, value.length()));
    blank |= UnicodeText.isBlank(value);
    if (widest == null || unfit) {
      return;
    }
    try {
      if (FieldValues.read(widest, FieldValues.write(value)) instanceof BigDecimal number) {
        scale = Math.max(scale, number.stripTrailingZeros().scale());
        pastIntegers |= number.abs().compareTo(MAX_INTEGER) > 0;
      }
    } catch (InvalidValue invalid) {
      unfit = true;
    }
  }

  /** Whether some value is too long for any field. */
  boolean isTooLong() {
    return longest > FieldTypeReader.MAX_LENGTH;
  }

  /** Whether each value is its row's id, letter for letter, if the column is the key. */
  boolean isSurrogate() {
    return type == SqlType.INTEGER || type == SqlType.UUID;
  }

  /** The field's type and limits. It notes each way in which they differ from the column's. */
  ObjectNode declare(Consumer<String> note) {
    ObjectNode field = Json.object().put("type", type.fieldType);
    if (unfit) {
      note.accept(
          "is a string, since some values do not fit a %s field.".formatted(type.fieldType));
      declareText(field.put("type", "string"));
    } else if (type == SqlType.INTEGER && pastIntegers) {
      note.accept("is a decimal, since some values are too large for an integer.");
      field.put("type", "decimal").put("scale", 0);
    } else if (type.fieldType.equals("decimal")) {
      field.put("scale", scale(note));
    } else if (type.fieldType.equals("timestamp") && column.scale() > 6) {
      note.accept("is cut to microseconds.");
    } else if (type == SqlType.ENUM && areChoices(column.choices())) {
      field.put("type", "enum").set("choices", Json.tree(column.choices()));
    } else if (type.fieldType.equals("string")) {
      if (type == SqlType.BINARY) {
        note.accept("holds its bytes as Base64 text.");
      } else if (type == SqlType.OTHER || type == SqlType.ENUM) {
        note.accept("is a string, which does not check the type " + column.typeName() + ".");
      }
      declareText(field);
    }
    if (!column.nullable() && blank && field.path("type").asString().equals("string")) {
      note.accept("is optional, since some values are blank and a required string is never that.");
    } else if (!column.nullable()) {
      field.put("required", true);
    }
    return field;
  }

  static boolean areChoices(List<String> choices) {
    return choices.size() <= FieldTypeReader.MAX_CHOICES
        && choices.stream().allMatch(one -> NameRules.isValid(one, FieldValues.MAX_ID_LENGTH));
  }

  private int scale(Consumer<String> note) {
    if (type == SqlType.DECIMAL && column.scale() >= 0 && column.scale() <= FieldValues.MAX_SCALE) {
      return column.scale();
    }
    int places = Math.max(scale, MIN_OPEN_SCALE);
    note.accept("has %d decimal places, which hold all its present values.".formatted(places));
    return places;
  }

  private void declareText(ObjectNode field) {
    boolean counted = type != SqlType.BINARY && type != SqlType.OTHER;
    if (counted && column.length() > 0 && column.length() <= FieldTypeReader.MAX_LENGTH) {
      field.put("maxLength", Math.max(column.length(), longest));
    } else if (longest > FieldTypeReader.DEFAULT_MAX_LENGTH) {
      field.put("maxLength", FieldTypeReader.MAX_LENGTH);
    }
  }
}
