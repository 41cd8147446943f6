package dev.docket.internal.projection.table;

import dev.docket.internal.blueprint.model.FieldType;

/**
 * The columns that hold one field, {@code id} or {@code version}. Text has a second column with its
 * case folded, and a third with a prefix of that if a default order uses it. A string field has one
 * more with its Unicode composed form, which is null where that equals the text.
 */
public record FieldColumns(String column, FieldType type) {
  public ColumnType columnType() {
    return ColumnType.of(type);
  }

  public boolean isText() {
    return columnType() == ColumnType.TEXT;
  }

  /**
   * Ids, refs and choices have no composed column. They are matched against each equivalent
   * spelling instead.
   */
  public boolean hasComposedColumn() {
    return type instanceof FieldType.Text && !equals(EntityTable.ID);
  }

  public String composedColumn() {
    return column + "_nfc";
  }

  public String foldColumn() {
    return column + "_fold";
  }

  public String prefixColumn() {
    return column + "_head";
  }

  /** The column by which an index orders it. */
  public String indexedColumn() {
    return isText() ? prefixColumn() : column;
  }
}
