package dev.docket.internal.projection.query.sql;

import dev.docket.internal.blueprint.expression.UnicodeText;
import dev.docket.internal.blueprint.model.FieldConstraints;
import dev.docket.internal.blueprint.model.FieldType;
import dev.docket.internal.projection.query.check.CheckedQuery;
import dev.docket.internal.projection.query.check.Criterion;
import dev.docket.query.Operator;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Chooses where a statement starts reading: a path that the query restricts to a few values, and
 * that has an index. That is an id, a unique field or a ref.
 */
final class DrivingPath {
  private DrivingPath() {}

  /** Returns the test that is likely to match the fewest rows. */
  static Optional<Criterion.FieldTest> of(CheckedQuery query) {
    return query.restrictions().tests().stream()
        .filter(test -> test.operator() == Operator.EQ || test.operator() == Operator.IN)
        .filter(
            test ->
                test.path().field().equals("id")
                    || test.path().table().indexOn(test.path().field()).isPresent())
        .min(Comparator.comparingInt(DrivingPath::refsFollowed));
  }

  /** Whether the query names its rows, by their ids or a unique field. */
  static boolean namesRows(CheckedQuery query) {
    return of(query).filter(test -> refsFollowed(test) == 0).isPresent();
  }

  private static int refsFollowed(Criterion.FieldTest test) {
    return test.path().hops().size() + (test.path().type() instanceof FieldType.Ref ? 1 : 0);
  }

  /** Each spelling of the ids that a test of {@code id} allows. */
  static List<String> ids(Criterion.FieldTest test) {
    return test.values().stream()
        .flatMap(
            value ->
                value instanceof String id && FieldConstraints.isStorable(id)
                    ? UnicodeText.spellings(id).stream()
                    : Stream.empty())
        .distinct()
        .toList();
  }
}
