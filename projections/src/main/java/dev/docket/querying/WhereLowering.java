package dev.docket.querying;

import dev.docket.blueprint.Constraints;
import dev.docket.blueprint.RowFilter;
import dev.docket.blueprint.RowFilter.Relation;
import dev.docket.expression.UnicodeText;
import dev.docket.tables.Storage;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jooq.Condition;
import org.jooq.Field;
import org.jooq.impl.DSL;

/** Lowers a projection's {@code where}. SQL's unknown stands for an expression that fails. */
final class WhereLowering {
  private static final Condition UNKNOWN = DSL.condition("cast(null as boolean)");
  private static final Set<Relation> MATCHES =
      Set.of(Relation.STARTS_WITH, Relation.ENDS_WITH, Relation.CONTAINS);

  private final CheckedQuery query;
  private final Joins joins;
  private final Comparisons comparisons;

  WhereLowering(CheckedQuery query, Joins joins, Comparisons comparisons) {
    this.query = query;
    this.joins = joins;
    this.comparisons = comparisons;
  }

  Condition condition() {
    RowFilter filter = query.visibility().filter();
    return filter == null ? DSL.noCondition() : lower(filter);
  }

  private Condition lower(RowFilter filter) {
    if (filter instanceof RowFilter.Fixed fixed) {
      return query.visibility().value(fixed.condition()).orElse(null) instanceof Boolean truth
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
        ? cell(has.path()).value().isNotNull()
        : compare((RowFilter.Compare) filter);
  }

  private Condition compare(RowFilter.Compare compare) {
    Relation relation = compare.relation();
    if (fails(compare.left()) || fails(compare.right())) {
      return UNKNOWN;
    }
    if (relation == Relation.IN) {
      return among(
          compare.left(),
          ((List<?>) given(compare.right()))
              .stream().filter(Objects::nonNull).map(Object.class::cast).toList());
    }
    if (relation != Relation.EQ && relation != Relation.NE) {
      Optional<Storage> kind = kind(compare.left());
      return kind.isPresent() && kind.equals(kind(compare.right()))
          ? relate(compare.left(), relation, compare.right())
          : UNKNOWN;
    }
    Condition equal;
    if (compare.right() instanceof RowFilter.Given) {
      equal = among(compare.left(), List.of(given(compare.right())));
    } else if (compare.left() instanceof RowFilter.Given) {
      equal = among(compare.right(), List.of(given(compare.left())));
    } else {
      equal = equalColumns(cell(compare.left()), cell(compare.right()));
    }
    return relation == Relation.EQ ? equal : equal.not();
  }

  /** An id or a choice is kept as spelled, so each spelling of the text is looked for in it. */
  private Condition relate(RowFilter.Operand left, Relation relation, RowFilter.Operand right) {
    if (MATCHES.contains(relation)
        && left instanceof RowFilter.Column
        && right instanceof RowFilter.Given) {
      return DSL.or(
          Comparisons.asStored(cell(left).attribute(), given(right))
              .map(text -> Comparisons.relate(field(left), relation, comparisons.bind(text)))
              .toList());
    }
    return Comparisons.relate(field(left), relation, field(right));
  }

  /** A string may hold an id in the spelling that both were stored in. */
  private static Condition equalColumns(Cell left, Cell right) {
    Condition equal = left.composed().eq(right.composed());
    return left.attribute().hasComposedColumn() == right.attribute().hasComposedColumn()
        ? equal
        : equal.or(left.value().eq(right.value()));
  }

  /** A value of another kind is unequal, not an error. */
  private Condition among(RowFilter.Operand sought, List<Object> values) {
    if (!(sought instanceof RowFilter.Column column)) {
      return constant(values.stream().anyMatch(value -> equal(given(sought), value)));
    }
    Path path = path(column.path());
    return comparisons.among(
        path,
        joins.cell(path),
        values.stream().filter(value -> kindOf(value).equals(kind(sought))).toList());
  }

  private static boolean equal(Object left, Object right) {
    return (left instanceof Number && right instanceof Number)
        ? new BigDecimal(left.toString()).compareTo(new BigDecimal(right.toString())) == 0
        : composed(left).equals(composed(right));
  }

  private boolean fails(RowFilter.Operand operand) {
    return operand instanceof RowFilter.Given given
        && query.visibility().value(given.value()).isEmpty();
  }

  private Object given(RowFilter.Operand operand) {
    return query.visibility().value(((RowFilter.Given) operand).value()).orElseThrow();
  }

  private Field<Object> field(RowFilter.Operand operand) {
    return operand instanceof RowFilter.Column column
        ? cell(column.path()).composed()
        : comparisons.bind(composed(given(operand)));
  }

  private static Object composed(Object value) {
    return value instanceof String text ? UnicodeText.compose(text) : value;
  }

  /** Values of one kind can be compared. All numbers are of one. */
  private Optional<Storage> kind(RowFilter.Operand operand) {
    if (operand instanceof RowFilter.Column column) {
      Storage storage = path(column.path()).attribute().storage();
      return Optional.of(storage == Storage.INTEGER ? Storage.DECIMAL : storage);
    }
    return kindOf(given(operand));
  }

  /** Empty for a value that no column could hold. */
  private static Optional<Storage> kindOf(Object value) {
    if (value instanceof String text) {
      return Constraints.isStorable(text) ? Optional.of(Storage.TEXT) : Optional.empty();
    }
    if (value instanceof Number) {
      return Optional.of(Storage.DECIMAL);
    }
    if (value instanceof Boolean) {
      return Optional.of(Storage.BOOLEAN);
    }
    if (value instanceof LocalDate) {
      return Optional.of(Storage.DATE);
    }
    return value instanceof Instant ? Optional.of(Storage.TIMESTAMP) : Optional.empty();
  }

  private Cell cell(RowFilter.Operand column) {
    return cell(((RowFilter.Column) column).path());
  }

  private Cell cell(String path) {
    return joins.cell(path(path));
  }

  private Path path(String name) {
    return query.schema().path(query.table(), name);
  }

  private static Condition constant(boolean truth) {
    return truth ? DSL.trueCondition() : DSL.falseCondition();
  }
}
