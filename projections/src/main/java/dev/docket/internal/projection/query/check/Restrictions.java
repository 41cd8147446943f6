package dev.docket.internal.projection.query.check;

import dev.docket.internal.blueprint.model.Projection.Order;
import dev.docket.internal.blueprint.model.RowFilter;
import dev.docket.internal.projection.table.EntityTable;
import dev.docket.query.Operator;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The tests that every row of an answer passes, from its filter and the projection's {@code where}.
 * They decide which index serves it.
 */
public record Restrictions(EntityTable table, List<Criterion.FieldTest> tests) {
  private static final Set<Operator> RANGES =
      Set.of(Operator.LT, Operator.LTE, Operator.GT, Operator.GTE);

  public static Restrictions of(AuthorizedProjection projection, Criterion criterion) {
    return new Restrictions(
        projection.table(),
        Stream.concat(
                criterion
                    .conjuncts()
                    .filter(Criterion.FieldTest.class::isInstance)
                    .map(Criterion.FieldTest.class::cast),
                equalities(projection, projection.visibility().filter()))
            .toList());
  }

  /** The entity's own fields that have one value in all rows. */
  public List<String> fixed() {
    return ownFields(
        test ->
            test.operator() == Operator.EQ
                || (test.operator() == Operator.IN && test.values().size() == 1));
  }

  /** The entity's own fields that have a bound. */
  public List<String> bounded() {
    return ownFields(test -> RANGES.contains(test.operator()));
  }

  /** The longest index that has the rows in this order: any keys before the order's are fixed. */
  public Optional<List<Order>> indexFor(List<Order> order) {
    return table.orders().stream()
        .filter(
            keys ->
                keys.size() >= order.size()
                    && fixedKeys(keys) >= keys.size() - order.size()
                    && keys.subList(keys.size() - order.size(), keys.size()).equals(order))
        .max(Comparator.comparingInt(List::size));
  }

  /** The index that narrows the rows most, in whatever order. */
  public Optional<List<Order>> narrowestIndex() {
    return table.orders().stream()
        .filter(keys -> narrowing(keys) > 0)
        .max(Comparator.comparingInt(this::narrowing));
  }

  /** How many of an index's first keys are fixed. */
  public int fixedKeys(List<Order> keys) {
    List<String> fixed = fixed();
    return (int) keys.stream().takeWhile(key -> fixed.contains(key.field())).count();
  }

  /** How much of an index the query passes over. It is 0 if the query must read all of it. */
  public int narrowing(List<Order> keys) {
    int fixed = fixedKeys(keys);
    return 2 * fixed + (fixed < keys.size() && bounded().contains(keys.get(fixed).field()) ? 1 : 0);
  }

  private List<String> ownFields(Predicate<Criterion.FieldTest> chosen) {
    return tests.stream()
        .filter(test -> test.path().hops().isEmpty() && chosen.test(test))
        .map(test -> test.path().field())
        .distinct()
        .toList();
  }

  /** Their values come from expressions, and so may be of any type. */
  private static Stream<Criterion.FieldTest> equalities(
      AuthorizedProjection projection, @Nullable RowFilter filter) {
    if (filter instanceof RowFilter.And and) {
      return Stream.concat(equalities(projection, and.left()), equalities(projection, and.right()));
    }
    if (!(filter instanceof RowFilter.Compare compare)) {
      return Stream.empty();
    }
    boolean isList = compare.relation() == RowFilter.Relation.IN;
    boolean isReversed = !isList && compare.left() instanceof RowFilter.Parameter;
    if ((isList || compare.relation() == RowFilter.Relation.EQ)
        && (isReversed ? compare.right() : compare.left()) instanceof RowFilter.Column column
        && (isReversed ? compare.left() : compare.right()) instanceof RowFilter.Parameter given) {
      Stream<?> values =
          projection.visibility().value(given.value()).stream()
              .flatMap(value -> isList ? ((List<?>) value).stream() : Stream.of(value));
      return Stream.of(
          new Criterion.FieldTest(
              projection.route(column.path()),
              Operator.IN,
              values.filter(Objects::nonNull).map(Object.class::cast).toList()));
    }
    return Stream.empty();
  }
}
