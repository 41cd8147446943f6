package dev.docket.internal.projection.table;

import dev.docket.internal.blueprint.model.Field;
import dev.docket.internal.blueprint.model.Row;
import dev.docket.internal.projection.sql.BulkWrite;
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
public record TableColumn(
    String name, ColumnType type, int scale, List<Field> sources, Content content) {
  /** What the column holds for a row. */
  interface Content {
    @Nullable Object of(String tenant, Row row);
  }

  /** Of the columns that follow from no field, only two ever change. */
  public boolean differs(Row before, Row after) {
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
  public <T> BulkWrite.ColumnBinding<T> binding(
      Function<T, String> tenant, Function<T, Row> row, SQLDialect dialect) {
    return new BulkWrite.ColumnBinding<>(
        name,
        type.sqlType(),
        item -> {
          Object value = content.of(tenant.apply(item), row.apply(item));
          return value == null ? null : ColumnType.encode(value, dialect);
        });
  }

  public String declaration(SQLDialect dialect) {
    return name + " " + type.declaration(scale, dialect);
  }
}
