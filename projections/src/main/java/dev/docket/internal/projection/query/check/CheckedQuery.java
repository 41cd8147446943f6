package dev.docket.internal.projection.query.check;

import dev.docket.internal.blueprint.model.Projection;
import dev.docket.query.QueryRequest;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A query that its caller may ask, with every name resolved. Nothing that is left to do can refuse
 * it.
 *
 * @param grouped all that each group has, or empty if rows are not grouped
 * @param keys the whole order, which no two rows tie in
 * @param indexed whether an index holds the rows in that order
 * @param orderIndex that index's keys, unless it is the primary key
 * @param after the values of the keys in the last row of the page before
 */
public record CheckedQuery(
    QueryRequest request,
    AuthorizedProjection projection,
    Criterion criterion,
    List<OutputColumn> grouped,
    List<OutputColumn> shown,
    List<SortKey> keys,
    boolean indexed,
    Optional<List<Projection.Order>> orderIndex,
    CursorCodec cursorCodec,
    @Nullable List<Optional<Object>> after) {

  /** The same query from the cursor that one of its pages gave. */
  public CheckedQuery startingAt(String cursor) {
    return new CheckedQuery(
        request.after(cursor),
        projection,
        criterion,
        grouped,
        shown,
        keys,
        indexed,
        orderIndex,
        cursorCodec,
        cursorCodec.read(cursor));
  }

  public Restrictions restrictions() {
    return Restrictions.of(projection, criterion);
  }

  public int limit() {
    return request.page().limit();
  }
}
