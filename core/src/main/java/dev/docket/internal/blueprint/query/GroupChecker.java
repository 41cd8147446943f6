package dev.docket.internal.blueprint.query;

import dev.docket.internal.blueprint.model.FieldType;
import dev.docket.internal.json.InvalidValue;
import dev.docket.internal.json.Json;
import dev.docket.internal.request.NameRules;
import dev.docket.internal.request.QueryRefusals;
import dev.docket.query.Aggregate;
import dev.docket.query.GroupKey;
import dev.docket.query.Grouping;
import dev.docket.value.AnyValue;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Checks a group's keys and aggregates against the types of their fields. */
public final class GroupChecker {
  private static final int MAX_NAME_LENGTH = 256;

  private GroupChecker() {}

  /**
   * The columns that each group has, by name: the keys, and then the aggregates. Refuses with
   * {@code QUERY_INVALID}.
   */
  public static Map<String, GroupColumn> check(Grouping group, Function<String, FieldType> typeOf) {
    Map<String, GroupColumn> columns = new LinkedHashMap<>();
    group.by().forEach(key -> add(columns, check(key, typeOf.apply(key.field()))));
    group.aggregates().forEach(aggregate -> add(columns, check(aggregate, typeOf)));
    if (columns.isEmpty()) {
      throw QueryRefusals.invalid("group needs a field in by, or an aggregate.");
    }
    return columns;
  }

  /** Finds the column that a filter, a sort or a selection names. */
  public static <T> T column(Map<String, T> columns, String name) {
    T column = columns.get(name);
    if (column == null) {
      throw QueryRefusals.invalidField(
          name, "is neither in the group's by nor one of its aggregates.");
    }
    return column;
  }

  private static void add(Map<String, GroupColumn> columns, GroupColumn column) {
    String name = column.name();
    if (!name.equals(column.field()) && !NameRules.isValid(name, MAX_NAME_LENGTH)) {
      throw QueryRefusals.invalid("A name in as " + NameRules.rule(MAX_NAME_LENGTH) + ".");
    }
    if (columns.put(name, column) != null) {
      throw QueryRefusals.invalidField(name, "names two columns of the group.");
    }
  }

  private static GroupColumn check(GroupKey key, FieldType type) {

    require(type.hasOrder(), key.field(), type, "order");
    List<AnyValue> bounds = key.bounds();
    require(!(type instanceof FieldType.File), key.field(), type, "groups");
    List<AnyValue> ages = key.ages();
    if (Stream.of(key.bucket(), bounds, ages).filter(Objects::nonNull).count() > 1) {
      throw QueryRefusals.invalidField(key.field(), "takes only one of bucket, bounds and ages.");
    }
    require(key.bucket() == null || isTime(type), key.field(), type, "bucket");
    require(bounds == null || isTime(type) || isNumber(type), key.field(), type, "bounds");
    require(ages == null || isTime(type), key.field(), type, "ages");
    return new GroupColumn(
        key.as(),
        key.field(),
        type,
        null,
        null,
        key.bucket(),
        ages == null
            ? readBounds(key.field(), type, bounds)
            : readBounds(key.field(), GroupColumn.INTEGER, ages),
        ages != null);
  }

  private static GroupColumn check(Aggregate aggregate, Function<String, FieldType> typeOf) {
    Aggregate.Kind kind = aggregate.kind();
    String field = aggregate.field();
    if (field == null && kind != Aggregate.Kind.COUNT) {
      throw QueryRefusals.invalidField(
          aggregate.as(), "needs a field to take the " + kind.wireName() + " of.");
    }
    FieldType type = field == null ? GroupColumn.INTEGER : typeOf.apply(field);
    boolean suits =
        switch (kind) {
          case COUNT -> true;
          case COUNT_DISTINCT -> !(type instanceof FieldType.ListOf);
          case SUM, AVG -> isNumber(type);
          case MIN, MAX -> type != FieldType.Plain.BOOLEAN && type.hasOrder();
        };
    require(suits, String.valueOf(field), type, kind.wireName());
    return new GroupColumn(
        aggregate.as(), field, type, kind, aggregate.filter(), null, List.of(), false);
  }

  @SuppressWarnings("unchecked") // Numbers and times of one type compare with each other.
  private static List<Object> readBounds(
      String field, FieldType type, @Nullable List<AnyValue> written) {
    if (written == null) {
      return List.of();
    }
    List<Object> bounds = new ArrayList<>();
    try {
      written.forEach(bound -> bounds.add(type.parseUnconstrained(Json.tree(bound))));
    } catch (InvalidValue invalid) {
      throw QueryRefusals.invalidField(field, "has a bound that " + invalid.getMessage() + ".");
    }
    boolean ascends = !bounds.isEmpty();
    for (int i = 1; i < bounds.size(); i++) {
      ascends &= ((Comparable<Object>) bounds.get(i - 1)).compareTo(bounds.get(i)) < 0;
    }
    if (!ascends) {
      throw QueryRefusals.invalidField(field, "needs one or more bounds, each above the last.");
    }
    return bounds;
  }

  private static void require(boolean suits, String field, FieldType type, String use) {
    if (!suits) {
      throw QueryRefusals.invalidField(
          field, "is of type " + type.typeName() + ", which has no " + use + ".");
    }
  }

  private static boolean isNumber(FieldType type) {
    return type instanceof FieldType.Whole || type instanceof FieldType.Decimal;
  }

  private static boolean isTime(FieldType type) {
    return type == FieldType.Plain.DATE || type == FieldType.Plain.TIMESTAMP;
  }
}
