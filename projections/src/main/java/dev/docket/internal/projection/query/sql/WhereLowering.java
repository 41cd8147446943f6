package dev.docket.internal.projection.query.sql;

import dev.docket.internal.blueprint.expression.UnicodeText;
import dev.docket.internal.blueprint.model.FieldConstraints;
import dev.docket.internal.blueprint.model.RowFilter;
import dev.docket.internal.blueprint.model.RowFilter.Relation;
import dev.docket.internal.projection.query.check.AuthorizedProjection;
import dev.docket.internal.projection.query.check.FieldRoute;
import dev.docket.internal.projection.table.ColumnType;
import java.math.BigDecimal;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jooq.Condition;
import org.jooq.Field;
import org.jooq.impl.DSL;

/** Lowers a projection's {@code where}. SQL's unknown stands for an expression that fails. */
record WhereLowering(
    AuthorizedProjection projection, JoinBuilder joins, SqlComparisons comparisons) {
  private static final Condition UNKNOWN = DSL.condition("cast(null as boolean)");
  private static final Set<Relation> MATCHES =
      Set.of(Relation.STARTS_WITH, Relation.ENDS_WITH, Relation.CONTAINS);

  Condition condition() {
    RowFilter filter = projection.visibility().filter();
    return filter == null ? DSL.noCondition() : lower(filter);
  }

  private Condition lower(RowFilter filter) {
    if (filter instanceof RowFilter.RowIndependent fixed) {
      return projection.visibility().value(fixed.condition()).orElse(null) instanceof Boolean truth
          ? constant(truth)
          : UNKNOWN;
    }
    if (filter instanceof RowFilter.And and) {
      return lower(and.left()).and(lower(and.right()));
    }
    if (filter instanceof RowFilter.Or or) {
      return lower(or.left()).or(lower(or.right()));
    }
    if (filter instanceof RowFilter.Not not) {
      return lower(not.inner()).not();
    }
    return filter instanceof RowFilter.Has has
        ? aliased(has.path()).value().isNotNull()
        : compare((RowFilter.Compare) filter);
  }

  private Condition compare(RowFilter.Compare compare) {
    Relation relation = compare.relation();
    if (fails(compare.left()) || fails(compare.right())) {
      return UNKNOWN;
    }
    if (relation == Relation.IN && compare.right() instanceof RowFilter.Column) {
      AliasedField list = aliased(compare.right());
      ColumnType items = widen(ColumnType.of(list.columns().type().itemOrSelf()));
      return comparedAs(compare.left()).equals(Optional.of(items))
          ? comparisons.hasItem(list, given(compare.left()))
          : list.value().ne(list.value());
    }
    if (relation == Relation.IN) {
      return in(
          compare.left(),
          ((List<?>) given(compare.right()))
              .stream().filter(Objects::nonNull).map(Object.class::cast).toList());
    }
    if (relation != Relation.EQ && relation != Relation.NE) {
      Optional<ColumnType> kind = comparedAs(compare.left());
      return kind.isPresent() && kind.equals(comparedAs(compare.right()))
          ? relate(compare.left(), relation, compare.right())
          : UNKNOWN;
    }
    Condition equal;
    if (compare.right() instanceof RowFilter.Parameter) {
      equal = in(compare.left(), List.of(given(compare.right())));
    } else if (compare.left() instanceof RowFilter.Parameter) {
      equal = in(compare.right(), List.of(given(compare.left())));
    } else {
      equal = equalColumns(aliased(compare.left()), aliased(compare.right()));
    }
    return relation == Relation.EQ ? equal : equal.not();
  }

  /** An id or a choice is kept as spelled, so each spelling of the text is looked for in it. */
  private Condition relate(RowFilter.Operand left, Relation relation, RowFilter.Operand right) {
    if (MATCHES.contains(relation)
        && left instanceof RowFilter.Column
        && right instanceof RowFilter.Parameter) {
      return DSL.or(
          SqlComparisons.asStored(aliased(left).columns(), given(right))
              .map(text -> SqlComparisons.compare(field(left), relation, comparisons.bind(text)))
              .toList());
    }
    return SqlComparisons.compare(field(left), relation, field(right));
  }

  /** A string may hold an id in the spelling that both were stored in. */
  private static Condition equalColumns(AliasedField left, AliasedField right) {
    Condition equal = left.composed().eq(right.composed());
    return left.columns().hasComposedColumn() == right.columns().hasComposedColumn()
        ? equal
        : equal.or(left.value().eq(right.value()));
  }

  /** A value of another kind is unequal, not an error. */
  private Condition in(RowFilter.Operand sought, List<Object> values) {
    if (!(sought instanceof RowFilter.Column column)) {
      return constant(values.stream().anyMatch(value -> equal(given(sought), value)));
    }
    FieldRoute path = projection.route(column.path());
    return comparisons.in(
        path,
        joins.field(path),
        values.stream()
            .filter(value -> valueComparedAs(value).equals(comparedAs(sought)))
            .toList());
  }

  private static boolean equal(Object left, Object right) {
    return (left instanceof Number && right instanceof Number)
        ? new BigDecimal(left.toString()).compareTo(new BigDecimal(right.toString())) == 0
        : composed(left).equals(composed(right));
  }

  private boolean fails(RowFilter.Operand operand) {
    return operand instanceof RowFilter.Parameter given
        && projection.visibility().value(given.value()).isEmpty();
  }

  private Object given(RowFilter.Operand operand) {
    return projection.visibility().value(((RowFilter.Parameter) operand).value()).orElseThrow();
  }

  private Field<Object> field(RowFilter.Operand operand) {
    return operand instanceof RowFilter.Column column
        ? aliased(column.path()).composed()
        : comparisons.bind(composed(given(operand)));
  }

  private static Object composed(Object value) {
    return value instanceof String text ? UnicodeText.compose(text) : value;
  }

  /** Only values of one type can be compared. All numbers count as decimals. */
  private Optional<ColumnType> comparedAs(RowFilter.Operand operand) {
    if (operand instanceof RowFilter.Column column) {
      return Optional.of(widen(projection.route(column.path()).columns().columnType()));
    }
    return valueComparedAs(given(operand));
  }

  /** Empty for a value that no column could hold. */
  private static Optional<ColumnType> valueComparedAs(Object value) {
    return value instanceof String text && !FieldConstraints.isStorable(text)
        ? Optional.empty()
        : ColumnType.ofValue(value).map(WhereLowering::widen);
  }

  private static ColumnType widen(ColumnType type) {
    return type == ColumnType.INTEGER ? ColumnType.DECIMAL : type;
  }

  private AliasedField aliased(RowFilter.Operand column) {
    return aliased(((RowFilter.Column) column).path());
  }

  private AliasedField aliased(String path) {
    return joins.field(projection.route(path));
  }

  private static Condition constant(boolean truth) {
    return truth ? DSL.trueCondition() : DSL.falseCondition();
  }
}
