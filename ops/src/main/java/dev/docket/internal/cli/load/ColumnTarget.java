package dev.docket.internal.cli.load;

import dev.docket.discovery.EntityEntry;
import dev.docket.discovery.InputEntry;
import dev.docket.discovery.TypeEntry;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** What a column's cells stand for: the id, an input of {@code create}, or a stored field. */
record ColumnTarget(
    String name,
    String label,
    String type,
    List<String> choices,
    boolean required,
    @Nullable JsonNode defaultValue) {
  static final ColumnTarget ID = new ColumnTarget("id", "id", "ref", List.of(), false, null);

  /** For a column that the program has no place for. */
  static final ColumnTarget NONE = new ColumnTarget("", "", "string", List.of(), false, null);

  static ColumnTarget of(InputEntry input) {
    TypeEntry type = input.shape();
    return new ColumnTarget(
        input.name(),
        input.label(),
        type.type(),
        type.choices(),
        input.required(),
        input.defaultValue());
  }

  static ColumnTarget of(EntityEntry.FieldEntry field) {
    TypeEntry type = field.shape();
    return new ColumnTarget(
        field.name(),
        field.label(),
        type.type(),
        type.choices(),
        field.required(),
        field.defaultValue());
  }

  boolean mustBeGiven() {
    return required && defaultValue == null;
  }
}
