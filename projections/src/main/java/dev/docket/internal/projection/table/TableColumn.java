package dev.docket.internal.projection.table;

import dev.docket.internal.blueprint.model.Field;
import dev.docket.internal.blueprint.model.Row;
import dev.docket.internal.projection.sql.BulkWrite;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jooq.SQLDialect;
import org.jspecify.annotations.Nullable;

/**
 * One column of an entity's table.
 *
 * @param sources the fields that its value is computed from
 * @param inputs reads each part of a row that its value is computed from and that can change
 */
public record TableColumn(
    String name,
    ColumnType type,
    int scale,
    List<Field> sources,
    List<Function<Row, @Nullable Object>> inputs,
    Content content) {
  /** What the column holds for a row. */
  interface Content {
    @Nullable Object of(String tenant, Row row);
  }

  /** A column for a value that is the same in every version of an instance. */
  static TableColumn immutable(String name, ColumnType type, Content content) {
    return new TableColumn(name, type, 0, List.of(), List.of(), content);
  }

  /** A column for a value that every instance has, and that changes. */
  static TableColumn builtIn(String name, ColumnType type, Function<Row, @Nullable Object> value) {
    return new TableColumn(
        name, type, 0, List.of(), List.of(value), (tenant, row) -> value.apply(row));
  }

  /** A column whose value is computed from fields. */
  static TableColumn ofFields(
      String name, ColumnType type, int scale, List<Field> sources, Content content) {
    List<Function<Row, @Nullable Object>> inputs = new ArrayList<>();
    sources.forEach(field -> inputs.add(row -> row.get(field)));
    return new TableColumn(name, type, scale, sources, inputs, content);
  }

  /** Another column that holds a function of this one's text. */
  TableColumn derivedText(String derivedName, Function<String, @Nullable String> function) {
    return new TableColumn(
        derivedName,
        type,
        0,
        sources,
        inputs,
        (tenant, row) ->
            content.of(tenant, row) instanceof String text ? function.apply(text) : null);
  }

  /** Whether an update must write the column. It compares inputs, which is cheaper than values. */
  public boolean differs(Row before, Row after) {
    for (Function<Row, @Nullable Object> input : inputs) {
      if (!Objects.equals(input.apply(before), input.apply(after))) {
        return true;
      }
    }
    return false;
  }

  public @Nullable Object valueOf(String tenant, Row row) {
    return content.of(tenant, row);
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
