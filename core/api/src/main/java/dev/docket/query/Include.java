package dev.docket.query;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Puts {@code {rows, total}} under a collection's name in each row: its members, read through one
 * of their own projections.
 *
 * @param select empty for every field that the projection exposes
 * @param sort empty for the projection's default order
 * @param limit the most members in each row's {@code rows}
 */
public record Include(
    String collection,
    String projection,
    List<String> select,
    @Nullable Filter filter,
    List<Sort> sort,
    int limit,
    List<Include> include) {

  public Include {
    select = List.copyOf(select);
    sort = List.copyOf(sort);
    include = List.copyOf(include);
  }

  public static Include of(String collection, String projection) {
    return new Include(
        collection,
        projection,
        List.of(),
        null,
        List.of(),
        QueryLimits.DEFAULT_PAGE_ROWS,
        List.of());
  }

  public Include selecting(String... fields) {
    return new Include(collection, projection, List.of(fields), filter, sort, limit, include);
  }

  public Include where(Filter condition) {
    return new Include(collection, projection, select, condition, sort, limit, include);
  }

  public Include sortedBy(Sort... keys) {
    return new Include(collection, projection, select, filter, List.of(keys), limit, include);
  }

  public Include limit(int rows) {
    return new Include(collection, projection, select, filter, sort, rows, include);
  }

  public Include including(Include... nested) {
    return new Include(collection, projection, select, filter, sort, limit, List.of(nested));
  }
}
