package dev.docket.internal.projection.query.check;

import dev.docket.internal.blueprint.model.FieldType;
import dev.docket.internal.support.QueryRefusals;

/**
 * One key of an answer's order.
 *
 * @param breaksTies text is compared as it is written, where otherwise it is by its collation key
 */
public record SortKey(OutputColumn output, boolean descending, boolean breaksTies) {
  public SortKey {
    if (output.sqlType() instanceof FieldType.File) {
      throw QueryRefusals.invalidField(output.name(), "is a file, which has no order.");
    }
  }
}
