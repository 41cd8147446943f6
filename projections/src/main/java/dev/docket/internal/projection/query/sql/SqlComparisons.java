package dev.docket.internal.projection.query.sql;

import dev.docket.internal.action.state.CaseFolding;
import dev.docket.internal.blueprint.expression.UnicodeText;
import dev.docket.internal.blueprint.model.Collation;
import dev.docket.internal.blueprint.model.FieldValues;
import dev.docket.internal.blueprint.model.RowFilter.Relation;
import dev.docket.internal.json.InvalidValue;
import dev.docket.internal.json.Json;
import dev.docket.internal.json.Scalars;
import dev.docket.internal.projection.query.check.FieldRoute;
import dev.docket.internal.projection.table.ColumnType;
import dev.docket.internal.projection.table.FieldColumns;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.temporal.ChronoField;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jooq.Condition;
import org.jooq.Field;
import org.jooq.SQLDialect;
import org.jooq.impl.DSL;

/**
 * Builds SQL comparisons. They use SQL's three-valued logic, in which a comparison with an absent
 * value is unknown.
 */
public record SqlComparisons(SQLDialect dialect, String tenant, Collation collation) {
  private static final int NANOS_PER_MICRO = 1_000;

  /** Every value reaches the database as a parameter. */
  Field<Object> bind(Object value) {
    Object stored = ColumnType.encode(value, dialect);
    // An expression's instant can fall between two microseconds.
    if (value instanceof Instant instant
        && instant.get(ChronoField.NANO_OF_SECOND) % NANOS_PER_MICRO != 0) {
      stored =
          BigDecimal.valueOf((Long) stored)
              .add(
                  BigDecimal.valueOf(instant.get(ChronoField.NANO_OF_SECOND) % NANOS_PER_MICRO, 3));
    } else if (value instanceof BigDecimal number && number.scale() < 0) {
      stored = number.setScale(0);
    }
    return DSL.val(stored);
  }

  /** A value as {@link AliasedField#ordered} has it. */
  Object ordered(FieldColumns columns, Object value) {
    if (!(value instanceof String text)) {
      return value;
    }
    String key = collation.key(text);
    return columns.canOutgrowKey() && key.endsWith(Collation.TRUNCATED)
        ? key + CaseFolding.fold(text)
        : key;
  }

  /** A value as {@link AliasedField#indexed} has it. */
  Object indexed(Object value) {
    return value instanceof String text ? collation.prefix(text) : value;
  }

  /** Compares a field with a value by sort order. */
  Condition range(AliasedField field, Relation relation, Object value) {
    return compare(field.ordered(), relation, bind(ordered(field.columns(), value)));
  }

  /** The same, and what follows from it for an index that has the field as a key. */
  Condition range(FieldRoute path, AliasedField field, Relation relation, Object value) {
    Condition range = range(field, relation, value);
    boolean isUpper = relation == Relation.LT || relation == Relation.LTE;
    return value instanceof String && path.table().isOrderKey(path.field())
        ? range.and(
            compare(field.indexed(), isUpper ? Relation.LTE : Relation.GTE, bind(indexed(value))))
        : range;
  }

  /**
   * A bound that every value of an indexed field is within, at the index's end. Without it, H2
   * reads an open range on through all the absent values that follow.
   */
  Condition endOfValues(AliasedField field, boolean descending) {
    if (dialect != SQLDialect.H2) {
      return DSL.noCondition();
    }
    Object end =
        switch (field.columns().columnType()) {
          case TEXT, FILE, LIST, DIGEST -> descending ? "" : Collation.TRUNCATED;
          case BOOLEAN -> !descending;
          case INTEGER, DATE, TIMESTAMP -> descending ? Long.MIN_VALUE : Long.MAX_VALUE;
          case DECIMAL ->
              BigDecimal.valueOf(descending ? -1 : 1).movePointRight(Scalars.MAX_DECIMAL_DIGITS);
        };
    return compare(field.indexed(), descending ? Relation.GTE : Relation.LTE, DSL.inline(end));
  }

  static Condition compare(Field<Object> left, Relation relation, Field<Object> right) {
    return switch (relation) {
      case EQ, IN -> left.eq(right);
      case NE -> left.ne(right);
      case LT -> left.lt(right);
      case LTE -> left.le(right);
      case GT -> left.gt(right);
      case GTE -> left.ge(right);
      case STARTS_WITH -> startsWith(left, right);
      case ENDS_WITH -> DSL.condition("right({0}, length({1})) = {1}", left, right);
      case CONTAINS -> contains(left, right);
    };
  }

  /** No pattern is involved in a match, so no character needs escaping. */
  static Condition contains(Field<Object> text, Field<Object> part) {
    return DSL.condition("position({1} in {0}) > 0", text, part);
  }

  /** Whether a list has the value as an item. */
  Condition hasItem(AliasedField list, Object value) {
    Stream<?> forms =
        value instanceof String text ? UnicodeText.spellings(text).stream() : Stream.of(value);
    return DSL.or(forms.map(form -> contains(list.value(), bind(List.of(form)))).toList());
  }

  static Condition startsWith(Field<Object> text, Field<Object> prefix) {
    return DSL.condition("left({0}, length({1})) = {1}", text, prefix);
  }

  /** A unique field is found through its digests, and an indexed text through its prefixes. */
  Condition in(FieldRoute path, AliasedField field, List<Object> values) {
    List<Object> possible = possible(field, values);
    if (possible.isEmpty()) {
      return in(field, values);
    }
    Condition equal =
        in(field, values)
            .and(
                field.columns().isText() && path.table().isOrderKey(path.field())
                    ? field
                        .indexed()
                        .in(
                            possible.stream()
                                .map(this::indexed)
                                .distinct()
                                .map(this::bind)
                                .toList())
                    : DSL.noCondition());
    return hasDigest(path, field, values).map(equal::and).orElse(equal);
  }

  /** What the index of a unique field holds in the rows with one of some values. */
  Optional<Condition> hasDigest(FieldRoute path, AliasedField field, List<Object> values) {
    return path.table()
        .lookup(tenant, path.field(), possible(field, values))
        .filter(lookup -> !lookup.digests().isEmpty())
        .map(
            lookup ->
                field.column(lookup.column()).in(lookup.digests().stream().map(DSL::val).toList()));
  }

  Condition in(AliasedField field, List<Object> values) {
    List<Object> possible = possible(field, values);
    return possible.isEmpty()
        ? field.value().ne(field.value())
        : field.composed().in(possible.stream().map(this::bind).toList());
  }

  private static List<Object> possible(AliasedField field, List<Object> values) {
    return values.stream().flatMap(value -> asStored(field.columns(), value)).toList();
  }

  /** The forms in which a column could hold the value. A number may have none. */
  static Stream<Object> asStored(FieldColumns columns, Object value) {
    if (value instanceof String text) {
      return columns.hasComposedColumn()
          ? Stream.of(UnicodeText.compose(text))
          : UnicodeText.spellings(text).stream().map(Object.class::cast);
    }
    if (!(value instanceof Number)) {
      return Stream.of(value);
    }
    try {
      return Stream.of(FieldValues.parse(columns.type(), Json.tree(value)));
    } catch (InvalidValue unequal) {
      return Stream.empty();
    }
  }
}
