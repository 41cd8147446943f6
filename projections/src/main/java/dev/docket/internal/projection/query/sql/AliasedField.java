package dev.docket.internal.projection.query.sql;

import dev.docket.internal.projection.table.FieldColumns;
import org.jooq.Field;
import org.jooq.impl.DSL;

/** A field's columns in one of a statement's aliased tables. */
record AliasedField(String alias, FieldColumns columns) {
  Field<Object> value() {
    return column(columns.column());
  }

  /** What comparing and grouping see: a string composed, and any other value as it is. */
  Field<Object> composed() {
    return columns.hasComposedColumn()
        ? DSL.field("coalesce({0}, {1})", column(columns.composedColumn()), value())
        : value();
  }

  /** What sorting and searching see: text with its case folded, and any other value as it is. */
  Field<Object> folded() {
    return columns.isText() ? column(columns.foldColumn()) : value();
  }

  /** Another column of the same row. */
  Field<Object> column(String name) {
    return column(alias, name);
  }

  static Field<Object> column(String alias, String name) {
    return DSL.field(DSL.name(alias, name));
  }
}
