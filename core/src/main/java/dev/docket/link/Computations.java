package dev.docket.link;

import static java.util.Objects.requireNonNull;

import dev.docket.blueprint.Computation;
import dev.docket.blueprint.FieldType;
import dev.docket.blueprint.Values;
import dev.docket.json.Json;
import dev.docket.link.Outline.EntityPart;
import dev.docket.link.Outline.FieldPart;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Links every computed field of a program, and orders the fields by their dependencies. A cycle is
 * an error.
 */
final class Computations {
  /** How many computed fields one write may pass through, one after another. */
  static final int MAX_DEPTH = 64;

  private final Context context;
  private final OwnReads ownReads;
  private final Dependencies reads = new Dependencies();
  private final Map<String, FieldPart> parts = new HashMap<>();
  private final Map<String, Computation> computations = new HashMap<>();
  private final Map<String, FieldType> summedTypes = new HashMap<>();
  private final Map<String, Integer> depths = new HashMap<>();

  Computations(Context context) {
    this.context = context;
    this.ownReads = new OwnReads(context.outline());
    for (EntityPart entity : context.outline().entities().values()) {
      entity.fields().values().stream()
          .filter(field -> field.isComputed() && !field.isCollection())
          .forEach(field -> add(entity, field));
    }
    Dependencies.Sorted sorted = reads.sort();
    sorted.cycles().forEach(this::reportCycle);
    sorted.order().forEach(this::measure);
  }

  @Nullable Computation of(FieldPart field) {
    return computations.get(field.declared().token());
  }

  /** The type of the members' field that this one sums. */
  @Nullable FieldType summedType(FieldPart field) {
    return summedTypes.get(field.declared().token());
  }

  /** 0 for a stored field, and otherwise more than that of any field that it reads. */
  int depth(FieldPart field) {
    return depths.getOrDefault(field.declared().token(), 0);
  }

  /** Whether another instance's change can change this field. */
  boolean followsMembers(FieldPart field) {
    Set<String> seen = new HashSet<>();
    Deque<String> waiting = new ArrayDeque<>(List.of(field.declared().token()));
    while (!waiting.isEmpty()) {
      String token = waiting.remove();
      if (computations.get(token) instanceof Computation.Rollup) {
        return true;
      }
      reads.of(token).stream().filter(seen::add).forEach(waiting::add);
    }
    return false;
  }

  private void add(EntityPart entity, FieldPart field) {
    Declaration declared = field.declared();
    parts.put(declared.token(), field);
    reads.add(declared.token());
    Computation computation;
    if (declared.has("derive")) {
      declared.refuse("cannot stand beside 'derive'", "count", "sum", "where");
      computation = derive(entity, field);
    } else {
      if (declared.has("count")) {
        declared.refuse("cannot stand beside 'count'", "sum");
      }
      computation = rollup(entity, field);
    }
    if (computation != null) {
      computations.put(declared.token(), computation);
    }
  }

  private @Nullable Computation derive(EntityPart entity, FieldPart field) {
    Declaration declared = field.declared();
    if (field.type() instanceof FieldType.Ref) {
      declared.faultInValue("type", "A computed field cannot be a ref.");
    }
    Sight sight = Sight.timeless("A derived field", "self", entity.name(), field.facet());
    var target = new Fit.Target("The " + declared, field.type(), field.isRequired());
    Compiled value =
        context.expressions().typed(declared.node("derive"), declared.token(), sight, target);
    if (value == null) {
      return null;
    }
    noteReads(field, value, "self", entity);
    return new Computation.Derive(value.expression());
  }

  private @Nullable Computation rollup(EntityPart entity, FieldPart field) {
    Declaration declared = field.declared();
    boolean counts = declared.has("count");
    Word path = requireNonNull(declared.text(counts ? "count" : "sum"));
    checkStartsAtZero(field);
    List<String> steps = List.of(path.text().split("\\.", -1));
    if (steps.size() != (counts ? 1 : 2)) {
      declared.fault(
          path.position(),
          counts ? "'count' takes the name of a collection." : "'sum' takes collection.field.");
      return null;
    }
    EntityPart members = members(entity, declared, new Word(steps.get(0), path.position()));
    if (members == null) {
      return null;
    }
    Sight sight =
        Sight.timeless("The 'where' of a count or sum", "item", members.name(), field.facet());
    Compiled where = context.expressions().condition(declared, "where", sight);
    if (where != null) {
      noteReads(field, where, "item", members);
    }
    if (!counts) {
      noteSummed(field, members, new Word(steps.get(1), path.position()));
    }
    return new Computation.Rollup(
        steps.get(0), counts ? null : steps.get(1), Compiled.expressionOf(where));
  }

  private @Nullable EntityPart members(EntityPart entity, Declaration in, Word collection) {
    List<String> names =
        entity.fields().values().stream()
            .filter(field -> field.type() == null)
            .map(FieldPart::name)
            .toList();
    if (!in.knows(collection, "collection", names)) {
      return null;
    }
    String members = requireNonNull(entity.fields().get(collection.text())).members();
    return members == null ? null : context.outline().entity(members);
  }

  private static void checkStartsAtZero(FieldPart field) {
    FieldType type = field.type();
    if (type == null) {
      return;
    }
    if (!isNumber(type)) {
      field.declared().faultInValue("type", "A count or a sum is an integer or a decimal.");
      return;
    }
    try {
      Values.read(type, Json.NODES.numberNode(0));
    } catch (Values.Invalid invalid) {
      field
          .declared()
          .fault("A count or a sum starts at 0, but this one " + invalid.getMessage() + ".");
    }
  }

  private void noteSummed(FieldPart field, EntityPart members, Word name) {
    FieldPart summed = members.fields().get(name.text());
    if (summed == null) {
      field.declared().unknown(name, "field", members.fields().keySet());
    } else if (summed.type() != null && isNumber(summed.type())) {
      summedTypes.put(field.declared().token(), summed.type());
      noteRead(field, summed);
    } else if (summed.type() != null || summed.isCollection()) {
      field
          .declared()
          .fault(
              name.position(), "Only numbers can be summed, and " + name.quoted() + " is not one.");
    }
  }

  private void noteReads(FieldPart field, Compiled compiled, String variable, EntityPart entity) {
    ownReads.check(compiled, variable, entity, false);
    OwnReads.pathsFrom(compiled.expression(), variable)
        .forEach(steps -> noteRead(field, entity.fields().get(steps.get(0))));
  }

  private void noteRead(FieldPart reader, @Nullable FieldPart read) {
    if (read != null && read.isComputed() && !read.isCollection()) {
      reads.add(reader.declared().token(), read.declared().token());
    }
  }

  private void reportCycle(List<String> cycle) {
    requireNonNull(parts.get(cycle.get(0)))
        .declared()
        .fault(
            "Computed fields depend on each other in a cycle: " + String.join(" -> ", cycle) + ".");
  }

  private void measure(String token) {
    int depth =
        1 + reads.of(token).stream().mapToInt(read -> depths.getOrDefault(read, 0)).max().orElse(0);
    depths.put(token, depth);
    if (depth == MAX_DEPTH + 1) {
      requireNonNull(parts.get(token))
          .declared()
          .fault("Computed fields build on each other at most " + MAX_DEPTH + " deep.");
    }
  }

  private static boolean isNumber(FieldType type) {
    return type instanceof FieldType.Whole || type instanceof FieldType.Decimal;
  }
}
