package dev.docket.internal.projection.query.sql;

import dev.docket.internal.blueprint.model.Collation;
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

  /**
   * What sorting sees: a text's collation key, and any other value as it is. The folded text
   * follows a truncated key, and so breaks its ties.
   */
  Field<Object> ordered() {
    if (!columns.isText()) {
      return value();
    }
    Field<Object> key = column(columns.keyColumn());
    return columns.canOutgrowKey()
        ? DSL.field(
            "case when right({0}, 1) = {1} then {0} || {2} else {0} end",
            key, DSL.inline(Collation.TRUNCATED), folded())
        : key;
  }

  /** What a collection's {@code sort} sees: a text's {@link Collation#prefix}, indexed or not. */
  Field<Object> placed() {
    return columns.isText()
        ? DSL.field(
            "left({0}, {1})", column(columns.keyColumn()), DSL.inline(Collation.PREFIX_LENGTH))
        : value();
  }

  /** The position at which the same row was created. */
  Field<Object> born() {
    return column("born");
  }

  /** What a search sees: text with no case or accents, or an integer's digits. */
  Field<Object> searched() {
    return columns.isText()
        ? DSL.field("coalesce({0}, {1})", column(columns.unaccentedColumn()), folded())
        : DSL.field("cast({0} as varchar)", value());
  }

  /** What an index orders by. */
  Field<Object> indexed() {
    return column(columns.indexedColumn());
  }

  /** What {@code contains} sees: text with its case folded, and any other value as it is. */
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
