package dev.docket.internal.cli.adopt;

import dev.docket.internal.cli.adopt.Table.Column;
import dev.docket.internal.cli.adopt.TableReader.Join;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * A stored field, and where its values come from: a column, or for a ref a join.
 *
 * @param columns the source's columns that it stands for
 */
record MappedField(
    String name,
    ObjectNode declaration,
    List<String> columns,
    @Nullable Column column,
    @Nullable Join join) {

  String type() {
    return declaration.path("type").asString();
  }

  boolean isRequired() {
    return declaration.has("required");
  }

  String heading() {
    return String.join(", ", columns);
  }

  @Nullable String valueIn(TableReader.Row row) {
    return join == null ? row.values().get(columns.get(0)) : row.targets().get(join.key().name());
  }
}
