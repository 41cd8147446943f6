package dev.docket.tables;

import dev.docket.blueprint.Field;
import dev.docket.readmodel.Bulk;
import dev.docket.state.Row;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jooq.SQLDialect;
import org.jspecify.annotations.Nullable;

/**
 * One column of an entity's table.
 *
 * @param sources the fields that its value is computed from
 */
record Column(String name, Storage storage, int scale, List<Field> sources, Content content) {
  /** What the column holds for a row. */
  interface Content {
    @Nullable Object of(String tenant, Row row);
  }

  /** Of the columns that follow from no field, only two ever change. */
  boolean differs(Row before, Row after) {
    if (sources.isEmpty()) {
      return name.equals(EntityTable.DELETED)
          ? before.deleted() != after.deleted()
          : name.equals(EntityTable.VERSION.column()) && before.version() != after.version();
    }
    for (Field source : sources) {
      if (!Objects.equals(before.get(source), after.get(source))) {
        return true;
      }
    }
    return false;
  }

  /** The column in a bulk write of items that each hold a tenant's row. */
  <T> Bulk.Value<T> value(Function<T, String> tenant, Function<T, Row> row, SQLDialect dialect) {
    return new Bulk.Value<>(
        name,
        storage.kind(),
        item -> {
          Object value = content.of(tenant.apply(item), row.apply(item));
          return value == null ? null : Storage.encode(value, dialect);
        });
  }

  String declaration(SQLDialect dialect) {
    return name + " " + storage.declaration(scale, dialect);
  }
}
