package dev.docket.internal.projection.table;

import dev.docket.internal.blueprint.model.Collation;
import dev.docket.internal.blueprint.model.Entity;
import dev.docket.internal.blueprint.model.Field;
import dev.docket.internal.deployment.Program;
import dev.docket.internal.json.CanonicalJson;
import dev.docket.internal.json.Json;
import dev.docket.internal.projection.engine.ReadModelVersion;
import org.jooq.SQLDialect;
import tools.jackson.databind.node.ObjectNode;

/**
 * The shape of a program's tables: all that their layout and contents depend on, and nothing else.
 * Its digest is stored with the tables, and any change to the description rebuilds every user's
 * tables. So it holds only words that are spelled out here or in {@link FieldShape}, the program's
 * ids and SQL, and never the name or the {@code toString} of a Java type.
 */
public final class TableShape {
  /** Raise this when the same program would fill the tables differently. */
  private static final int CODE_VERSION = 5;

  private static final ReadModelVersion ANY_VERSION = new ReadModelVersion(0);

  private TableShape() {}

  /** The digest of the description. */
  public static String of(Program program) {
    return CanonicalJson.digest(describe(program));
  }

  static ObjectNode describe(Program program) {
    ObjectNode shape = Json.object().put("code", CODE_VERSION);
    shape.put("collation", new Collation(program.blueprint().locale()).shape());
    for (Entity entity : program.blueprint().entities().values()) {
      var table = EntityTable.of(program, entity);
      ObjectNode own = shape.putObject(table.suffix());
      own.put("table", table.createTable(ANY_VERSION, SQLDialect.POSTGRES));
      table.createIndexes(ANY_VERSION, SQLDialect.POSTGRES).forEach(own.putArray("indexes")::add);
      table.searchedColumns().stream()
          .map(TableColumn::name)
          .sorted()
          .forEach(own.putArray("searched")::add);
      for (Field field : entity.slots()) {
        own.set(table.columnsOf(field).column(), FieldShape.describe(program, entity, field));
      }
    }
    return shape;
  }
}
