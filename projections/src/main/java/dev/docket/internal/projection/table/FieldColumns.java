package dev.docket.internal.projection.table;

import dev.docket.internal.blueprint.model.Collation;
import dev.docket.internal.blueprint.model.FieldType;

/**
 * The columns that hold one field, {@code id} or {@code version}. Text has two more: with its case
 * folded, and its collation key. If an index uses it, another has a prefix of that key. A string
 * field has one with its Unicode composed form, and searched text one with no accents. Those two
 * are null where they would repeat the text or the folded text.
 */
public record FieldColumns(String column, FieldType type) {
  static final String COMPOSED_SUFFIX = "_nfc";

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
    return column + COMPOSED_SUFFIX;
  }

  public String foldColumn() {
    return column + "_fold";
  }

  public String unaccentedColumn() {
    return column + "_plain";
  }

  public String keyColumn() {
    return column + "_key";
  }

  /** Whether a value can be longer than a collation key covers. */
  public boolean canOutgrowKey() {
    return type instanceof FieldType.Text text && text.maxLength() > Collation.KEYED_LENGTH;
  }

  public String prefixColumn() {
    return column + "_head";
  }

  /** The column by which an index orders it. */
  public String indexedColumn() {
    return isText() ? prefixColumn() : column;
  }
}
