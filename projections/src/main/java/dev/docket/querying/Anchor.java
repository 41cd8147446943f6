package dev.docket.querying;

import dev.docket.blueprint.FieldType;
import dev.docket.blueprint.RowFilter;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Chooses where a statement starts reading: a path that the query restricts to a few values, and
 * that has an index. That is an id, a unique field or a ref.
 */
final class Anchor {
  private Anchor() {}

  /** Returns the path that is likely to match the fewest rows. */
  static Optional<Path> of(CheckedQuery query) {
    return Stream.concat(
            demanded(query.criterion()),
            demanded(query.visibility().filter())
                .map(name -> query.schema().path(query.table(), name)))
        .filter(path -> path.field().equals("id") || path.table().indexOn(path.field()).isPresent())
        .min(
            Comparator.comparingInt(
                path -> path.hops().size() + (path.type() instanceof FieldType.Ref ? 1 : 0)));
  }

  private static Stream<Path> demanded(Criterion criterion) {
    if (criterion instanceof Criterion.All all) {
      return all.parts().stream().flatMap(Anchor::demanded);
    }
    return criterion instanceof Criterion.Among among ? Stream.of(among.path()) : Stream.empty();
  }

  private static Stream<String> demanded(@Nullable RowFilter filter) {
    if (filter instanceof RowFilter.And and) {
      return Stream.concat(demanded(and.left()), demanded(and.right()));
    }
    if (filter instanceof RowFilter.Compare compare
        && (compare.relation() == RowFilter.Relation.EQ
            || compare.relation() == RowFilter.Relation.IN)) {
      if (compare.left() instanceof RowFilter.Column column
          && compare.right() instanceof RowFilter.Given) {
        return Stream.of(column.path());
      }
      if (compare.right() instanceof RowFilter.Column column
          && compare.left() instanceof RowFilter.Given) {
        return Stream.of(column.path());
      }
    }
    return Stream.empty();
  }
}
