package dev.docket.internal.blueprint.query;

import dev.docket.internal.blueprint.expression.LanguageVersion;
import dev.docket.internal.blueprint.model.FieldConstraints;
import dev.docket.internal.blueprint.model.FieldType;
import dev.docket.internal.blueprint.model.FieldValues;
import dev.docket.internal.json.InvalidValue;
import dev.docket.internal.json.Json;
import dev.docket.internal.request.QueryRefusals;
import dev.docket.query.Bucket;
import dev.docket.query.Filter;
import dev.docket.query.Operator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Reads the values of a filter's test as the type of what it tests. There are any number for {@code
 * in}, and otherwise exactly one.
 */
public final class FilterOperands {
  private final Filter.Test test;
  private final FieldType type;
  private final @Nullable Bucket bucket;

  private FilterOperands(Filter.Test test, FieldType type, @Nullable Bucket bucket) {
    this.test = test;
    this.type = type;
    this.bucket = bucket;
  }

  public static List<Object> of(Filter.Test test, FieldType field) {
    return new FilterOperands(test, field, null).read();
  }

  /** A bucket's label is read as its first day. */
  public static List<Object> of(Filter.Test test, GroupColumn column) {
    return new FilterOperands(test, column.sqlType(), column.bucket()).read();
  }

  /** Says for each operator which fields and values it takes. */
  private List<Object> read() {
    JsonNode value = Json.tree(test.value());
    if (type instanceof FieldType.File && test.operator() != Operator.IS_NULL) {
      throw QueryRefusals.invalidField(test.field(), "is a file, which only isNull tests.");
    }
    if (type instanceof FieldType.ListOf
        && test.operator() != Operator.CONTAINS
        && test.operator() != Operator.IS_NULL) {
      throw QueryRefusals.invalidField(
          test.field(), "is a list, which only contains and isNull test.");
    }
    try {
      return switch (test.operator()) {
        case EQ, NE -> List.of(readExact(value));
        case IN -> items(value).map(this::readExact).toList();
        case LT, LTE, GT, GTE -> List.of(read(value));
        case CONTAINS, STARTS_WITH -> List.of(readText(value));
        case IS_NULL -> List.of(FieldValues.parse(FieldType.Plain.BOOLEAN, value));
      };
    } catch (InvalidValue invalid) {
      throw QueryRefusals.invalidField(
          test.field(),
          "is tested with %s, whose value %s."
              .formatted(test.operator().wireName(), invalid.getMessage()));
    }
  }

  private Object read(JsonNode json) {
    Object value = bucket == null ? type.parseUnconstrained(json) : BucketLabels.read(bucket, json);
    if (value instanceof String text && !FieldConstraints.isStorable(text)) {
      throw new InvalidValue("must not hold U+0000 or half a surrogate pair");
    }
    return value;
  }

  /** A value that is tested for equality with an enum must be one of its choices. */
  private Object readExact(JsonNode json) {
    Object value = read(json);
    return type instanceof FieldType.Choice choice
        ? FieldConstraints.accept(choice, value, LanguageVersion.LATEST)
        : value;
  }

  private Object readText(JsonNode json) {
    if (type instanceof FieldType.ListOf list) {
      return new FilterOperands(test, list.item(), null).readExact(json);
    }
    if (type instanceof FieldType.Text
        || type instanceof FieldType.Choice
        || type instanceof FieldType.Ref) {
      return read(json);
    }
    Operator operator = test.operator();
    throw QueryRefusals.invalidField(
        test.field(),
        "is %s, and %s tests only text."
            .formatted(
                bucket == null ? "of type " + type.typeName() : "a " + bucket.wireName(),
                operator.wireName()));
  }

  private static Stream<JsonNode> items(JsonNode list) {
    if (!list.isArray()) {
      throw new InvalidValue("must be a list");
    }
    return list.valueStream();
  }
}
