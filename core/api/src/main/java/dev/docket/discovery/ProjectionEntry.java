package dev.docket.discovery;

import dev.docket.query.QueryField;
import java.util.List;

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
    boolean grouped) {
  /** One key of the default order, as a query would write it. */
  public record Order(String field, String dir) {}
}
