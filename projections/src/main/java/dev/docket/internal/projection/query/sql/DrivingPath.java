package dev.docket.internal.projection.query.sql;

import dev.docket.internal.blueprint.model.FieldType;
import dev.docket.internal.blueprint.model.RowFilter;
import dev.docket.internal.projection.query.check.CheckedQuery;
import dev.docket.internal.projection.query.check.Criterion;
import dev.docket.internal.projection.query.check.FieldRoute;
import dev.docket.query.Operator;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Chooses where a statement starts reading: a path that the query restricts to a few values, and
 * that has an index. That is an id, a unique field or a ref.
 */
final class DrivingPath {
  private DrivingPath() {}

  /** Returns the path that is likely to match the fewest rows. */
  static Optional<FieldRoute> of(CheckedQuery query) {
    return Stream.concat(
            requiredPaths(query.criterion()),
            requiredPaths(query.projection().visibility().filter()).map(query.projection()::route))
        .filter(path -> path.field().equals("id") || path.table().indexOn(path.field()).isPresent())
        .min(
            Comparator.comparingInt(
                path -> path.hops().size() + (path.type() instanceof FieldType.Ref ? 1 : 0)));
  }

  private static Stream<FieldRoute> requiredPaths(Criterion criterion) {
    if (criterion instanceof Criterion.All all) {
      return all.parts().stream().flatMap(DrivingPath::requiredPaths);
    }
    return criterion instanceof Criterion.FieldTest test
            && (test.operator() == Operator.EQ || test.operator() == Operator.IN)
        ? Stream.of(test.path())
        : Stream.empty();
  }

  private static Stream<String> requiredPaths(@Nullable RowFilter filter) {
    if (filter instanceof RowFilter.And and) {
      return Stream.concat(requiredPaths(and.left()), requiredPaths(and.right()));
    }
    if (filter instanceof RowFilter.Compare compare
        && (compare.relation() == RowFilter.Relation.EQ
            || compare.relation() == RowFilter.Relation.IN)) {
      if (compare.left() instanceof RowFilter.Column column
          && compare.right() instanceof RowFilter.Parameter) {
        return Stream.of(column.path());
      }
      if (compare.right() instanceof RowFilter.Column column
          && compare.left() instanceof RowFilter.Parameter) {
        return Stream.of(column.path());
      }
    }
    return Stream.empty();
  }
}
