package dev.docket.querying;

import dev.docket.blueprint.FieldType;
import dev.docket.blueprint.Presentation;
import dev.docket.tables.Attribute;
import dev.docket.tables.EntityTable;
import java.util.List;

/** A resolved path from a row, through refs, to {@code field} in {@code table}. */
record Path(String name, List<Hop> hops, EntityTable table, String field) {
  /** A ref, and the table that it points into. */
  record Hop(Attribute ref, EntityTable target) {}

  Attribute attribute() {
    return table.attribute(field);
  }

  FieldType type() {
    return attribute().type();
  }

  Presentation presentation() {
    return switch (field) {
      case "id" -> new Presentation("Id", null, null);
      case "version" -> new Presentation("Version", null, null);
      default -> table.entity().field(field).presentation();
    };
  }
}
