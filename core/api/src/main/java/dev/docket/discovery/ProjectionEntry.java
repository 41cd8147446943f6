package dev.docket.discovery;

import dev.docket.query.QueryField;
import dev.docket.value.AnyValue;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A named way to read an entity.
 *
 * @param fields every column of a row, {@code id} and {@code version} first unless it is grouped
 * @param restricted whether it limits its rows with {@code where}
 * @param grouped whether it shows groups in place of rows
 */
public record ProjectionEntry(
    String entity,
    String projection,
    String label,
    List<String> roles,
    List<QueryField> fields,
    List<String> search,
    List<Order> sort,
    boolean history,
    boolean restricted,
    boolean grouped,
    List<Key> groupedBy) {
  /** A column that tells groups apart, with its bucket or its bands as the program gives them. */
  public record Key(
      String name, @Nullable String bucket, List<AnyValue> bounds, List<AnyValue> ages) {}

  /** One key of the default order, as a query would write it. */
  public record Order(String field, String dir) {}
}
