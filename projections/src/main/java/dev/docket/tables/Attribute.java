package dev.docket.tables;

import dev.docket.blueprint.FieldType;

/**
 * Where a table holds a field, {@code id} or {@code version}. Text has a second column with its
 * case folded, and a third with the start of that if a default order uses it. A string field has
 * one more with its composed form, which is null wherever that is the text itself.
 */
public record Attribute(String column, FieldType type) {
  public Storage storage() {
    return Storage.of(type);
  }

  public boolean isText() {
    return storage() == Storage.TEXT;
  }

  /** Ids, refs and choices have none: they are found by their spellings. */
  public boolean hasComposedColumn() {
    return type instanceof FieldType.Text && !equals(EntityTable.ID);
  }

  public String composedColumn() {
    return column + "_nfc";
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
