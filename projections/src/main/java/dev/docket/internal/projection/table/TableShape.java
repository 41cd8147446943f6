package dev.docket.internal.projection.table;

import static java.util.Objects.requireNonNull;

import dev.docket.internal.blueprint.expression.Expression;
import dev.docket.internal.blueprint.model.CollectionField;
import dev.docket.internal.blueprint.model.Computation;
import dev.docket.internal.blueprint.model.Entity;
import dev.docket.internal.blueprint.model.Field;
import dev.docket.internal.blueprint.model.FieldType;
import dev.docket.internal.blueprint.model.FieldValues;
import dev.docket.internal.deployment.Program;
import dev.docket.internal.json.CanonicalJson;
import dev.docket.internal.json.Json;
import dev.docket.internal.projection.engine.ReadModelVersion;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jooq.SQLDialect;
import tools.jackson.databind.node.ObjectNode;

/**
 * Computes the shape of a program's tables: a digest of all that their layout and contents depend
 * on, and of nothing else.
 */
public final class TableShape {
  /** Raise this when the same program would fill the tables differently. */
  private static final int CODE_VERSION = 3;

  private static final ReadModelVersion ANY_VERSION = new ReadModelVersion(0);

  /** A CEL comment or string, which is passed over, or else a read of an instance's field. */
  private static final Pattern FIELD_READ =
      Pattern.compile(
          "//[^\\n]*+|[rR](['\"]{3}|['\"]).*?\\1|('''|\"\"\"|'|\")(?:\\\\.|(?!\\2).)*+\\2"
              + "|(?<![\\w.])(?:self|item)\\.(?<field>\\w++)",
          Pattern.DOTALL);

  private final Program program;

  private TableShape(Program program) {
    this.program = program;
  }

  public static String of(Program program) {
    ObjectNode shape = Json.object().put("code", CODE_VERSION);
    for (Entity entity : program.blueprint().entities().values()) {
      var table = new EntityTable(program.codec(entity));
      shape.set(table.suffix(), new TableShape(program).describe(table));
    }
    return CanonicalJson.digest(shape);
  }

  /** What one field's values follow from, with the fields that it reads named by their ids. */
  public static ObjectNode of(Program program, Entity entity, Field field) {
    ObjectNode shape = Json.object().put("storage", ColumnType.of(field.type()).name());
    if (field.isStored()) {
      shape.set("backfill", FieldValues.write(program.codec(entity).backfills()[field.slot()]));
    } else {
      new TableShape(program).describeComputation(entity, field, shape);
    }
    return shape;
  }

  private ObjectNode describe(EntityTable table) {
    Entity entity = table.entity();
    ObjectNode shape =
        Json.object().put("table", table.createTable(ANY_VERSION, SQLDialect.POSTGRES));
    shape.set("indexes", FieldValues.write(table.createIndexes(ANY_VERSION, SQLDialect.POSTGRES)));
    for (Field field : entity.slots()) {
      shape.set(table.columnsOf(field).column(), of(program, entity, field));
    }
    return shape;
  }

  private void describeComputation(Entity entity, Field field, ObjectNode shape) {
    // A derived value that breaks a constraint is absent, so here the constraints count.
    shape.put("type", field.type() instanceof FieldType.Ref ? "ref" : field.type().toString());
    Map<String, Object> params = requireNonNull(entity.facets().get(field.facet())).params();
    if (field.computation() instanceof Computation.Derive derive) {
      shape.put(
          "required", field.required()); // So that a deployment which sets it checks the rows.
      shape.set("derive", describe(derive.expression(), entity, params));
    } else if (field.computation() instanceof Computation.Rounded rounded) {
      shape.put("rounded", id(entity, rounded.field()));
    } else if (field.computation() instanceof Computation.Rollup rollup) {
      CollectionField collection = entity.collection(rollup.collection());
      Entity member = program.blueprint().entity(collection.of());
      shape.put("by", id(member, collection.by()));
      shape.put("sum", rollup.field() == null ? "" : id(member, rollup.field()));
      if (rollup.where() != null) {
        shape.set("where", describe(rollup.where(), member, params));
      }
    }
  }

  /** The source with ids in place of names, and what each other name that it reads stands for. */
  private ObjectNode describe(Expression expression, Entity entity, Map<String, Object> params) {
    Set<String> replaced = new HashSet<>();
    Matcher reads = FIELD_READ.matcher(expression.source());
    String source =
        reads.replaceAll(
            read -> {
              String name = reads.group("field");
              if (name == null) {
                return Matcher.quoteReplacement(read.group());
              }
              replaced.add(name);
              return id(entity, name);
            });
    ObjectNode shape = Json.object().put("source", source);
    for (String path : expression.paths()) {
      String[] steps = path.split("\\.", -1);
      Map<String, ?> names =
          switch (steps[0]) {
            case "config" -> program.blueprint().config();
            case "params" -> params;
            default -> entity.fields();
          };
      names.forEach(
          (name, value) -> {
            if (steps.length > 1 && !steps[1].equals(name)) {
              return;
            }
            if (!(value instanceof Field)) {
              shape.put(
                  steps[0] + "." + name,
                  value.getClass().getSimpleName() + " " + FieldValues.write(value));
            } else if (steps.length == 1 || !replaced.contains(name)) {
              shape.put(steps[0] + "." + name, id(entity, name));
            }
          });
    }
    return shape;
  }

  private String id(Entity entity, String name) {
    Field field = entity.fields().get(name);
    return "#" + (field == null ? name : program.codec(entity).fieldId(field));
  }
}
