package dev.docket.internal.projection.query.check;

import dev.docket.internal.request.QueryRefusals;

/**
 * One key of an answer's order.
 *
 * @param breaksTies text is compared as it is written, where otherwise it is by its collation key
 */
public record SortKey(OutputColumn output, boolean descending, boolean breaksTies) {
  public SortKey {
    if (!output.sqlType().hasOrder()) {
      throw QueryRefusals.invalidField(
          output.name(),
          "is a " + output.sqlType().typeName() + ", which has no order to sort or group by.");
    }
  }
}
