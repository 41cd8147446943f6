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
import dev.docket.internal.json.Json;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Describes what one field's values follow from, as its part of a {@link TableShape}. The fields
 * that it reads are named by their ids, so that a rename changes nothing.
 */
public record FieldShape(Program program) {
  /** A CEL comment or string, which is passed over, or else a read of an instance's field. */
  private static final Pattern FIELD_READ =
      Pattern.compile(
          "//[^\\n]*+|[rR](['\"]{3}|['\"]).*?\\1|('''|\"\"\"|'|\")(?:\\\\.|(?!\\2).)*+\\2"
              + "|(?<![\\w.])(?:self|item)\\.(?<field>\\w++)",
          Pattern.DOTALL);

  public static ObjectNode describe(Program program, Entity entity, Field field) {
    ObjectNode shape = Json.object().put("column", ColumnType.of(field.type()).shapeName());
    if (field.type().itemOrSelf() instanceof FieldType.Decimal item && !item.equals(field.type())) {
      shape.put("itemScale", item.scale());
    }
    if (field.isStored()) {
      shape.set("backfill", FieldValues.write(program.codec(entity).backfills()[field.slot()]));
    } else {
      new FieldShape(program).describeComputation(entity, field, shape);
    }
    return shape;
  }

  private void describeComputation(Entity entity, Field field, ObjectNode shape) {
    // A derived value that breaks a constraint is absent, so here the constraints count.
    shape.set("type", describeType(field.type()));
    Map<String, Object> params = requireNonNull(entity.facets().get(field.facet())).params();
    if (field.freeze() != null) {
      shape.put("frozen", id(entity, field.freeze().kept()));
    }
    if (field.computation() instanceof Computation.Derive derive) {
      // Included so that a deployment which makes the field required checks the rows.
      shape.put("required", field.required());
      shape.set("derive", describeExpression(derive.expression(), entity, params));
    } else if (field.computation() instanceof Computation.Rounded rounded) {
      shape.put("rounded", id(entity, rounded.field()));
    } else if (field.computation() instanceof Computation.Membership membership) {
      shape.set("member", describeExpression(membership.where(), entity, membership.params()));
    } else if (field.computation() instanceof Computation.Rollup rollup) {
      CollectionField collection = entity.collection(rollup.collection());
      Entity member = program.blueprint().entity(collection.of());
      shape.put("by", id(member, collection.by()));
      shape.put("sum", rollup.field() == null ? "" : id(member, rollup.field()));
      if (rollup.condition() != null) {
        shape.put("among", id(member, rollup.condition()));
      }
      if (rollup.extreme() != null) {
        shape.put("greatest", rollup.extreme().sort().get(0).descending());
      }
      if (rollup.where() != null) {
        shape.set("where", describeExpression(rollup.where(), member, params));
      }
    }
  }

  /** The source with ids in place of names, and what each other name that it reads stands for. */
  private ObjectNode describeExpression(
      Expression expression, Entity entity, Map<String, Object> params) {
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
    expression.functions().forEach(called -> shape.withArray("functions").add(called.definition()));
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
              shape.set(steps[0] + "." + name, describeConstant(value));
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

  /** A type and its constraints. Which entity a ref names has no bearing on a value. */
  private static ObjectNode describeType(FieldType type) {
    ObjectNode shape = Json.object().put("name", type.typeName());
    if (type instanceof FieldType.Text text) {
      shape.put("minLength", text.minLength()).put("maxLength", text.maxLength());
      shape.put("pattern", text.pattern() == null ? null : text.pattern().pattern());
    } else if (type instanceof FieldType.Whole whole) {
      shape.set("min", FieldValues.write(whole.min()));
      shape.set("max", FieldValues.write(whole.max()));
    } else if (type instanceof FieldType.Decimal decimal) {
      shape.put("scale", decimal.scale());
      shape.set("min", FieldValues.write(decimal.min()));
      shape.set("max", FieldValues.write(decimal.max()));
    } else if (type instanceof FieldType.ListOf list) {
      shape.put("maxItems", list.maxItems()).set("of", describeType(list.item()));
    } else if (type instanceof FieldType.Choice choice) {
      shape.set("choices", FieldValues.write(choice.choices()));
    } else if (!(type instanceof FieldType.Plain || type instanceof FieldType.Ref)) {
      throw new IllegalArgumentException("The type " + type.typeName() + " has no shape");
    }
    return shape;
  }

  /**
   * A config value or a parameter. Each value has its type, since 1.5 and "1.5" are written alike.
   */
  private static JsonNode describeConstant(@Nullable Object value) {
    if (value instanceof List<?> items) {
      return Json.array().addAll(items.stream().map(FieldShape::describeConstant).toList());
    }
    if (value instanceof Map<?, ?> members) {
      ObjectNode shape = Json.object();
      members.forEach((name, member) -> shape.set((String) name, describeConstant(member)));
      return shape;
    }
    String type = ColumnType.ofValue(value).map(ColumnType::shapeName).orElse("other");
    return Json.object().set(type, FieldValues.write(value));
  }
}
