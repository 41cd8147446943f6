package dev.docket.internal.blueprint.model;

import com.google.re2j.Pattern;
import dev.docket.internal.blueprint.expression.Expression;
import dev.docket.internal.blueprint.expression.FileValue;
import dev.docket.internal.blueprint.expression.LanguageVersion;
import dev.docket.internal.blueprint.expression.ValueType;
import dev.docket.internal.blueprint.expression.ValueType.Scalar;
import dev.docket.internal.json.InvalidValue;
import dev.docket.internal.json.Scalars;
import dev.docket.internal.request.NameRules;
import dev.docket.internal.support.MediaTypes;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * The type and constraints of a field or an input. Each type says how a program names it, what
 * expressions see, how its values are parsed, and which of them it accepts. A replay depends on the
 * last two, so a change to either needs a new {@link LanguageVersion}.
 */
public sealed interface FieldType {
  /** The name that a program uses for it. */
  String typeName();

  /** Its type in expressions. */
  ValueType valueType();

  /**
   * Parses a scalar of this kind, whatever the constraints say. A decimal or a timestamp keeps all
   * its places. Throws {@link InvalidValue}.
   */
  default Object parseUnconstrained(JsonNode json) {
    return FieldValues.parseText(json, "must be text");
  }

  /**
   * Throws {@link InvalidValue} with the first constraint that a scalar breaks. The value must have
   * this type's Java class.
   */
  default void check(Object value) {}

  /** Whether a query can sort or group by it. */
  default boolean hasOrder() {
    return !(this instanceof File || this instanceof ListOf);
  }

  /** The type of a list's items, or else this one. */
  default FieldType itemOrSelf() {
    return this instanceof ListOf list ? list.item() : this;
  }

  /** The most that {@link FieldValues#length} gives for one of its values. */
  default int maxLength() {
    return 0;
  }

  /** A String. Lengths count code points. */
  record Text(int minLength, int maxLength, @Nullable Pattern pattern) implements FieldType {
    /** The type of an instance's id. */
    public static final Text ID = new Text(1, FieldValues.MAX_ID_LENGTH, null);

    @Override
    public String typeName() {
      return "string";
    }

    @Override
    public ValueType valueType() {
      return Scalar.STRING;
    }

    @Override
    public void check(Object value) {
      FieldConstraints.checkText(this, (String) value, Pattern::matches);
    }
  }

  /** A Long. */
  record Whole(@Nullable Long min, @Nullable Long max) implements FieldType {
    @Override
    public String typeName() {
      return "integer";
    }

    @Override
    public ValueType valueType() {
      return Scalar.INTEGER;
    }

    @Override
    public Object parseUnconstrained(JsonNode json) {
      return Scalars.parseInteger(json);
    }

    @Override
    public void check(Object value) {
      Scalars.checkRange((Long) value, min, max);
      Scalars.checkRange((Long) value, -Scalars.MAX_SAFE_INTEGER, Scalars.MAX_SAFE_INTEGER);
    }
  }

  /**
   * A BigDecimal, always at exactly this scale. A function's may have {@link
   * FunctionType#ANY_SCALE}.
   */
  record Decimal(int scale, @Nullable BigDecimal min, @Nullable BigDecimal max)
      implements FieldType {
    @Override
    public String typeName() {
      return "decimal";
    }

    @Override
    public ValueType valueType() {
      return Scalar.DECIMAL;
    }

    @Override
    public Object parseUnconstrained(JsonNode json) {
      return Scalars.parseDecimal(json);
    }

    @Override
    public void check(Object value) {
      Scalars.checkMagnitude((BigDecimal) value);
      Scalars.checkRange((BigDecimal) value, min, max);
    }
  }

  /** A Boolean, a LocalDate, or an Instant in whole microseconds. */
  enum Plain implements FieldType {
    BOOLEAN,
    DATE,
    TIMESTAMP;

    @Override
    public String typeName() {
      return name().toLowerCase(Locale.ROOT);
    }

    @Override
    public ValueType valueType() {
      return Scalar.valueOf(name());
    }

    @Override
    public Object parseUnconstrained(JsonNode json) {
      return switch (this) {
        case BOOLEAN -> Scalars.parseBoolean(json);
        case DATE -> Scalars.parseDate(json);
        case TIMESTAMP -> Scalars.parseTimestamp(json);
      };
    }

    @Override
    public void check(Object value) {
      Scalars.checkYear(value);
    }
  }

  /**
   * A String among the choices.
   *
   * @param renamed its {@code renamedChoices}
   */
  record Choice(List<String> choices, Map<String, String> renamed) implements FieldType {
    /**
     * Follows a chain of renames to a present choice. A chain that reaches none gives no choice.
     */
    public String renamedTo(String former) {
      String name = renamed.getOrDefault(former, former);
      for (int steps = 0; steps < renamed.size() && !choices.contains(name); steps++) {
        name = renamed.getOrDefault(name, name);
      }
      return name;
    }

    @Override
    public String typeName() {
      return "enum";
    }

    @Override
    public ValueType valueType() {
      return Scalar.STRING;
    }

    @Override
    public void check(Object value) {
      if (!choices.contains((String) value)) {
        throw new InvalidValue("must be one of " + String.join(", ", choices));
      }
    }
  }

  /**
   * The id of an instance of {@code to}. {@code allow} says who may name that instance, read as
   * {@code ref}.
   */
  record Ref(String to, @Nullable Expression allow) implements FieldType {
    @Override
    public String typeName() {
      return "ref";
    }

    @Override
    public ValueType valueType() {
      return new ValueType.StructType(to);
    }

    @Override
    public Object parseUnconstrained(JsonNode json) {
      return FieldValues.parseText(json, "must be an id, as text");
    }

    @Override
    public void check(Object value) {
      if (!NameRules.isValid((String) value, FieldValues.MAX_ID_LENGTH)) {
        throw new InvalidValue(NameRules.rule(FieldValues.MAX_ID_LENGTH));
      }
    }
  }

  /** A {@link FileValue}. With no media types listed, it takes any. */
  record File(List<String> mediaTypes, long maxBytes) implements FieldType {
    public static final long DEFAULT_MAX_BYTES = 100 << 20;
    public static final long MAX_BYTES = 1 << 30;

    /** A type if it is a file, or else the files in its items and members. */
    public static Stream<File> in(FieldType type) {
      if (type instanceof ListOf list) {
        return in(list.item());
      }
      if (type instanceof RowOf row) {
        return row.fields().values().stream().flatMap(member -> in(member.type()));
      }
      return type instanceof File file ? Stream.of(file) : Stream.empty();
    }

    @Override
    public String typeName() {
      return "file";
    }

    @Override
    public ValueType valueType() {
      return FileValue.TYPE;
    }

    /** No text that a person writes can stand for a file. */
    @Override
    public Object parseUnconstrained(JsonNode json) {
      throw new InvalidValue("must be a file");
    }

    @Override
    public void check(Object value) {
      var file = (FileValue) value;
      if (!MediaTypes.accepts(mediaTypes, file.mediaType())) {
        throw new InvalidValue("must be of type " + String.join(" or ", mediaTypes));
      }
      if (file.bytes() > maxBytes) {
        throw new InvalidValue("must have at most " + maxBytes + " bytes");
      }
    }
  }

  /** A List. That of a field holds scalars. */
  record ListOf(FieldType item, int maxItems) implements FieldType {
    /** A field's list takes no more room than its longest text. */
    public static final int MAX_STORED_LENGTH = 1_000_000;

    @Override
    public int maxLength() {
      long each = Math.max(item.maxLength(), FieldValues.MAX_ID_LENGTH);
      return (int) Math.min(MAX_STORED_LENGTH, each * maxItems);
    }

    @Override
    public Object parseUnconstrained(JsonNode json) {
      return FieldValues.mapItems(FieldValues.parseList(json), item::parseUnconstrained);
    }

    @Override
    public void check(Object value) {
      FieldConstraints.checkList(this, (List<?>) value);
      FieldValues.mapItems(
          (List<?>) value,
          each -> {
            item.check(each);
            return each;
          });
    }

    @Override
    public String typeName() {
      return "list";
    }

    @Override
    public ValueType valueType() {
      return new ValueType.ListType(item.valueType());
    }
  }

  /** A Map from name to value, as the item of a list. */
  record RowOf(Map<String, Input> fields) implements FieldType {
    @Override
    public String typeName() {
      return "row";
    }

    /** The linker refines this to a struct, which it names after the row's place. */
    @Override
    public ValueType valueType() {
      return new ValueType.MapType(Scalar.DYNAMIC);
    }
  }
}
