package dev.docket.tables;

import dev.docket.blueprint.Field;
import dev.docket.state.Row;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import org.jooq.SQLDialect;
import org.jspecify.annotations.Nullable;

/**
 * One column of an entity's table.
 *
 * @param sources the fields that its value follows from
 */
record Column(String name, Storage storage, int scale, List<Field> sources, Content content) {
  /** What the column holds for a row. */
  interface Content {
    @Nullable Object of(String tenant, Row row);
  }

  boolean differs(Row before, Row after) {
    for (Field source : sources) {
      if (!Objects.equals(before.get(source), after.get(source))) {
        return true;
      }
    }
    return false;
  }

  void bind(PreparedStatement statement, int index, String tenant, Row row, SQLDialect dialect)
      throws SQLException {
    Object value = content.of(tenant, row);
    if (value == null) {
      statement.setNull(index, storage.jdbcType());
    } else {
      statement.setObject(index, Storage.encode(value, dialect));
    }
  }

  String declaration(SQLDialect dialect) {
    return name + " " + storage.declaration(scale, dialect);
  }
}
