package dev.docket.internal.projection.query.check;

import dev.docket.internal.blueprint.model.FieldType;
import dev.docket.internal.blueprint.model.Presentation;
import dev.docket.internal.projection.table.EntityTable;
import dev.docket.internal.projection.table.FieldColumns;
import java.util.List;

/** A resolved path from a row, through refs, to {@code field} in {@code table}. */
public record FieldRoute(String name, List<Hop> hops, EntityTable table, String field) {
  /** A ref, and the table that it points into. */
  public record Hop(FieldColumns ref, EntityTable target) {}

  public FieldColumns columns() {
    return table.columnsOf(field);
  }

  public FieldType type() {
    return columns().type();
  }

  Presentation presentation() {
    return switch (field) {
      case "id" -> new Presentation("Id", null, null);
      case "version" -> new Presentation("Version", null, null);
      default -> table.entity().field(field).presentation();
    };
  }
}
