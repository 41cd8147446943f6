package dev.docket.internal.projection.query.sql;

import dev.docket.internal.projection.query.check.MemberAccess;
import dev.docket.internal.projection.table.EntityTable;
import dev.docket.internal.projection.table.FieldColumns;
import dev.docket.internal.projection.table.StoredText;
import java.util.List;
import java.util.Optional;
import org.jooq.Field;
import org.jooq.SQLDialect;
import org.jooq.Table;
import org.jooq.impl.DSL;

/**
 * Limits a statement to the rows whose id or ref is one of some ids. They are joined as a table,
 * since H2 tests each row against every parameter of an {@code in}.
 *
 * @param conditions the columns that the index has after the ref, which are true in the rows sought
 */
record KeyList(
    FieldColumns column, Optional<String> index, List<FieldColumns> conditions, List<String> ids) {
  static final Field<Object> KEY = AliasedField.column("k", "id");

  /** The place of a row's key in the list, from 1. */
  static final Field<Long> ORDINAL = DSL.field(DSL.name("k", "n"), Long.class);

  static KeyList ofIds(List<String> ids) {
    return new KeyList(EntityTable.ID, Optional.empty(), List.of(), ids);
  }

  static KeyList ofParents(MemberAccess members, List<String> ids) {
    return new KeyList(
        members.ref(),
        Optional.of(members.index()),
        members.collection().conditions().map(members.projection().table()::columnsOf).toList(),
        ids);
  }

  boolean hasIds() {
    return column.equals(EntityTable.ID);
  }

  Table<?> table(SQLDialect dialect) {
    String[] stored = ids.stream().map(id -> StoredText.encode(id, dialect)).toArray(String[]::new);
    return DSL.table("unnest({0}) with ordinality as k(id, n)", DSL.val(stored));
  }
}
