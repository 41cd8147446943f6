package dev.docket.querying;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.docket.blueprint.FieldType;
import dev.docket.deployment.Program;
import dev.docket.tables.Attribute;
import dev.docket.tables.EntityTable;
import dev.docket.tables.Era;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A program's tables, and the paths through them. */
final class Schema {
  private static final Cache<Program, Schema> KNOWN = Caffeine.newBuilder().weakKeys().build();

  private final Map<String, EntityTable> tables = new HashMap<>();

  private Schema() {}

  static Schema of(Program program) {
    return KNOWN.get(
        program,
        key -> {
          var schema = new Schema();
          key.blueprint()
              .entities()
              .forEach(
                  (name, entity) -> schema.tables.put(name, new EntityTable(key.codec(entity))));
          return schema;
        });
  }

  /** The same names, with the columns and types that an era's values have. */
  Schema in(Era era) {
    var past = new Schema();
    tables.forEach((name, table) -> past.tables.put(name, era.table(name).orElse(table)));
    return past;
  }

  EntityTable table(String entity) {
    return requireNonNull(tables.get(entity), entity);
  }

  /** A path that a projection names, which linking has shown to exist. */
  Path path(EntityTable root, String name) {
    List<Path.Hop> hops = new ArrayList<>();
    EntityTable table = root;
    String[] steps = name.split("\\.", -1);
    for (int i = 0; i < steps.length - 1; i++) {
      Attribute ref = table.attribute(steps[i]);
      table = table(((FieldType.Ref) ref.type()).to());
      hops.add(new Path.Hop(ref, table));
    }
    return new Path(name, hops, table, steps[steps.length - 1]);
  }
}
