package dev.docket.querying;

import dev.docket.tables.Attribute;
import org.jooq.Field;
import org.jooq.impl.DSL;

/** A field's columns in one of a statement's aliased tables. */
record Cell(String alias, Attribute attribute) {
  Field<Object> value() {
    return column(attribute.column());
  }

  /** What comparing and grouping see: a string composed, and any other value as it is. */
  Field<Object> composed() {
    return attribute.hasComposedColumn()
        ? DSL.field("coalesce({0}, {1})", column(attribute.composedColumn()), value())
        : value();
  }

  /** What sorting and searching see: text with its case folded, and any other value as it is. */
  Field<Object> folded() {
    return attribute.isText() ? column(attribute.foldColumn()) : value();
  }

  /** Another column of the same row. */
  Field<Object> column(String name) {
    return column(alias, name);
  }

  static Field<Object> column(String alias, String name) {
    return DSL.field(DSL.name(alias, name));
  }
}
