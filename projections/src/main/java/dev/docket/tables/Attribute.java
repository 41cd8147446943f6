package dev.docket.tables;

import dev.docket.blueprint.FieldType;

/**
 * Where a table holds a field, {@code id} or {@code version}. Text has a second column with its
 * case folded, and a third with the start of that if a default order uses it.
 */
public record Attribute(String column, FieldType type) {
  public Storage storage() {
    return Storage.of(type);
  }

  public boolean isText() {
    return storage() == Storage.TEXT;
  }

  public String foldColumn() {
    return column + "_fold";
  }

  public String headColumn() {
    return column + "_head";
  }

  /** The column by which an index orders it. */
  public String indexedColumn() {
    return isText() ? headColumn() : column;
  }
}
