package dev.docket.internal.projection.query.check;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.docket.internal.blueprint.model.Entity;
import dev.docket.internal.blueprint.model.FieldType;
import dev.docket.internal.deployment.Program;
import dev.docket.internal.projection.history.ProgramPeriod;
import dev.docket.internal.projection.table.EntityTable;
import dev.docket.internal.projection.table.FieldColumns;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A program's tables, and the paths through them. */
public final class QuerySchema {
  private static final Cache<Program, QuerySchema> KNOWN = Caffeine.newBuilder().weakKeys().build();

  private final Map<String, EntityTable> tables = new HashMap<>();

  private QuerySchema() {}

  public static QuerySchema of(Program program) {
    return KNOWN.get(program, QuerySchema::create);
  }

  private static QuerySchema create(Program program) {
    var schema = new QuerySchema();
    for (Entity entity : program.blueprint().entities().values()) {
      schema.tables.put(entity.name(), EntityTable.of(program, entity));
    }
    return schema;
  }

  /** The same names, with the columns and types that a period's values have. */
  public QuerySchema in(ProgramPeriod period) {
    var past = new QuerySchema();
    tables.forEach((name, table) -> past.tables.put(name, period.table(name).orElse(table)));
    return past;
  }

  EntityTable table(String entity) {
    return requireNonNull(tables.get(entity), entity);
  }

  /** A path that a projection names, which linking has shown to exist. */
  FieldRoute route(EntityTable root, String name) {
    List<FieldRoute.Hop> hops = new ArrayList<>();
    EntityTable table = root;
    String[] steps = name.split("\\.", -1);
    for (int i = 0; i < steps.length - 1; i++) {
      FieldColumns ref = table.columnsOf(steps[i]);
      table = table(((FieldType.Ref) ref.type()).to());
      hops.add(new FieldRoute.Hop(ref, table));
    }
    return new FieldRoute(name, hops, table, steps[steps.length - 1]);
  }
}
