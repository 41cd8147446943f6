package dev.docket.internal.cli.load;

import static java.util.Objects.requireNonNullElse;

import dev.docket.discovery.EntityEntry;
import dev.docket.discovery.InputEntry;
import dev.docket.discovery.TypeEntry;
import dev.docket.internal.cli.csv.CellConventions;
import dev.docket.internal.cli.csv.CellReader;
import dev.docket.internal.json.Json;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** What a column's cells stand for: the id, an input of {@code create}, or a stored field. */
record ColumnTarget(
    String name,
    String label,
    String type,
    @Nullable String itemType,
    List<String> choices,
    boolean required,
    @Nullable JsonNode defaultValue) {
  static final ColumnTarget ID = new ColumnTarget("id", "id", "ref", null, List.of(), false, null);

  /** For a column that the program has no place for. */
  static final ColumnTarget NONE = new ColumnTarget("", "", "string", null, List.of(), false, null);

  static ColumnTarget of(InputEntry input) {
    TypeEntry type = input.shape();
    TypeEntry item = input.of() == null ? null : input.of().shape();
    return new ColumnTarget(
        input.name(),
        input.label(),
        type.type(),
        item == null ? null : item.type(),
        requireNonNullElse(item, type).choices(),
        input.required(),
        Json.treeOrNull(input.defaultValue()));
  }

  static ColumnTarget of(EntityEntry.FieldEntry field) {
    TypeEntry type = field.shape();
    TypeEntry item = field.of();
    return new ColumnTarget(
        field.name(),
        field.label(),
        type.type(),
        item == null ? null : item.type(),
        requireNonNullElse(item, type).choices(),
        field.required(),
        Json.treeOrNull(field.defaultValue()));
  }

  CellReader reader(CellConventions conventions) {
    return itemType == null
        ? new CellReader(type, choices, conventions)
        : CellReader.ofList(itemType, choices, conventions);
  }

  /** Whether a value that was read is the one that the server holds. */
  boolean same(JsonNode read, JsonNode stored) {
    return CellReader.same(requireNonNullElse(itemType, type), read, stored);
  }

  boolean mustBeGiven() {
    return required && defaultValue == null;
  }
}
