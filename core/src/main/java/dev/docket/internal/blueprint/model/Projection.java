package dev.docket.internal.blueprint.model;

import dev.docket.internal.blueprint.expression.Expression;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A named way to read an entity.
 *
 * @param condition its {@code where} as written, of which {@code where} is the lowered form
 * @param fields what it exposes beside {@code id} and {@code version}; a path through refs has dots
 * @param report present if it shows groups and no row. It then has no fields, search or sort
 */
public record Projection(
    String name,
    String token,
    String label,
    List<String> roles,
    @Nullable Expression condition,
    @Nullable RowFilter where,
    List<String> fields,
    List<String> search,
    List<Order> sort,
    boolean history,
    @Nullable Report report) {

  /** The same projection with no default order, so that its rows come by id. */
  public Projection unsorted() {
    return new Projection(
        name, token, label, roles, condition, where, fields, search, List.of(), history, report);
  }

  /** One key of the default order. */
  public record Order(String field, boolean descending) {
    /** Reads {@code name} or {@code -name}. */
    public static Order parse(String key) {
      return key.startsWith("-") ? new Order(key.substring(1), true) : new Order(key, false);
    }
  }
}
