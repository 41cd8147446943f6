package dev.docket.internal.blueprint.link;

import static java.util.Objects.requireNonNull;

import dev.docket.internal.blueprint.grammar.Declaration;
import dev.docket.internal.blueprint.grammar.SourceString;
import dev.docket.internal.blueprint.model.Computation;
import dev.docket.internal.blueprint.model.FieldType;
import dev.docket.internal.blueprint.model.FieldValues;
import dev.docket.internal.blueprint.symbol.SymbolTable.EntitySymbol;
import dev.docket.internal.blueprint.symbol.SymbolTable.FieldSymbol;
import dev.docket.internal.json.Json;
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
final class ComputationLinker {
  /** How many computed fields one write may pass through, one after another. */
  static final int MAX_DEPTH = 64;

  private final LinkContext context;
  private final OwnFieldChecker ownReads;
  private final DependencyGraph reads = new DependencyGraph();
  private final Map<String, FieldSymbol> parts = new HashMap<>();
  private final Map<String, Computation> computations = new HashMap<>();
  private final Map<String, FieldType> summedTypes = new HashMap<>();
  private final Map<String, Integer> depths = new HashMap<>();

  ComputationLinker(LinkContext context) {
    this.context = context;
    this.ownReads = new OwnFieldChecker(context.symbols());
    for (EntitySymbol entity : context.symbols().entities().values()) {
      entity.fields().values().stream()
          .filter(field -> field.isComputed() && !field.isCollection())
          .forEach(field -> add(entity, field));
    }
    DependencyGraph.Sorted sorted = reads.sort();
    sorted.cycles().forEach(this::reportCycle);
    sorted.order().forEach(this::computeDepth);
  }

  @Nullable Computation of(FieldSymbol field) {
    return computations.get(field.declared().token());
  }

  /** The type of the members' field that this one sums. */
  @Nullable FieldType summedType(FieldSymbol field) {
    return summedTypes.get(field.declared().token());
  }

  /** 0 for a stored field, and otherwise more than that of any field that it reads. */
  int depth(FieldSymbol field) {
    return depths.getOrDefault(field.declared().token(), 0);
  }

  /** Whether another instance's change can change this field. */
  boolean dependsOnMembers(FieldSymbol field) {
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

  private void add(EntitySymbol entity, FieldSymbol field) {
    Declaration declared = field.declared();
    parts.put(declared.token(), field);
    reads.add(declared.token());
    Computation computation;
    if (declared.has("derive")) {
      declared.forbid("cannot stand beside 'derive'", "count", "sum", "where");
      computation = derive(entity, field);
    } else {
      if (declared.has("count")) {
        declared.forbid("cannot stand beside 'count'", "sum");
      }
      computation = rollup(entity, field);
    }
    if (computation != null) {
      computations.put(declared.token(), computation);
    }
  }

  private @Nullable Computation derive(EntitySymbol entity, FieldSymbol field) {
    Declaration declared = field.declared();
    if (field.type() instanceof FieldType.Ref) {
      declared.errorInValue("type", "A computed field cannot be a ref.");
    }
    ExpressionScope scope =
        ExpressionScope.stateOnly("A derived field", "self", entity.name(), field.facet());
    var target = new AssignmentChecker.Target("The " + declared, field.type(), field.isRequired());
    LocatedExpression value =
        context.expressions().typed(declared.node("derive"), declared.token(), scope, target);
    if (value == null) {
      return null;
    }
    noteReads(field, value, "self", entity);
    return new Computation.Derive(value.expression());
  }

  private @Nullable Computation rollup(EntitySymbol entity, FieldSymbol field) {
    Declaration declared = field.declared();
    boolean counts = declared.has("count");
    SourceString path = requireNonNull(declared.text(counts ? "count" : "sum"));
    checkStartsAtZero(field);
    List<String> steps = List.of(path.text().split("\\.", -1));
    if (steps.size() != (counts ? 1 : 2)) {
      declared.error(
          path.position(),
          counts ? "'count' takes the name of a collection." : "'sum' takes collection.field.");
      return null;
    }
    EntitySymbol members =
        members(entity, declared, new SourceString(steps.get(0), path.position()));
    if (members == null) {
      return null;
    }
    ExpressionScope scope =
        ExpressionScope.stateOnly(
            "The 'where' of a count or sum", "item", members.name(), field.facet());
    LocatedExpression where = context.expressions().condition(declared, "where", scope);
    if (where != null) {
      noteReads(field, where, "item", members);
    }
    if (!counts) {
      noteSummed(field, members, new SourceString(steps.get(1), path.position()));
    }
    return new Computation.Rollup(
        steps.get(0), counts ? null : steps.get(1), LocatedExpression.expressionOf(where));
  }

  private @Nullable EntitySymbol members(
      EntitySymbol entity, Declaration in, SourceString collection) {
    List<String> names =
        entity.fields().values().stream()
            .filter(field -> field.type() == null)
            .map(FieldSymbol::name)
            .toList();
    if (!in.checkKnown(collection, "collection", names)) {
      return null;
    }
    String members = requireNonNull(entity.fields().get(collection.text())).memberEntity();
    return members == null ? null : context.symbols().entity(members);
  }

  private static void checkStartsAtZero(FieldSymbol field) {
    FieldType type = field.type();
    if (type == null) {
      return;
    }
    if (!isNumber(type)) {
      field.declared().errorInValue("type", "A count or a sum is an integer or a decimal.");
      return;
    }
    try {
      FieldValues.read(type, Json.NODES.numberNode(0));
    } catch (FieldValues.InvalidValue invalid) {
      field
          .declared()
          .error("A count or a sum starts at 0, but this one " + invalid.getMessage() + ".");
    }
  }

  private void noteSummed(FieldSymbol field, EntitySymbol members, SourceString name) {
    FieldSymbol summed = members.fields().get(name.text());
    if (summed == null) {
      field.declared().reportUnknown(name, "field", members.fields().keySet());
    } else if (summed.type() != null && isNumber(summed.type())) {
      summedTypes.put(field.declared().token(), summed.type());
      noteRead(field, summed);
    } else if (summed.type() != null || summed.isCollection()) {
      field
          .declared()
          .error(
              name.position(), "Only numbers can be summed, and " + name.quoted() + " is not one.");
    }
  }

  private void noteReads(
      FieldSymbol field, LocatedExpression compiled, String variable, EntitySymbol entity) {
    ownReads.check(compiled, variable, entity, false);
    OwnFieldChecker.pathsFrom(compiled.expression(), variable)
        .forEach(steps -> noteRead(field, entity.fields().get(steps.get(0))));
  }

  private void noteRead(FieldSymbol reader, @Nullable FieldSymbol read) {
    if (read != null && read.isComputed() && !read.isCollection()) {
      reads.add(reader.declared().token(), read.declared().token());
    }
  }

  private void reportCycle(List<String> cycle) {
    requireNonNull(parts.get(cycle.get(0)))
        .declared()
        .error(
            "Computed fields depend on each other in a cycle: " + String.join(" -> ", cycle) + ".");
  }

  private void computeDepth(String token) {
    int depth =
        1 + reads.of(token).stream().mapToInt(read -> depths.getOrDefault(read, 0)).max().orElse(0);
    depths.put(token, depth);
    if (depth == MAX_DEPTH + 1) {
      requireNonNull(parts.get(token))
          .declared()
          .error("Computed fields build on each other at most " + MAX_DEPTH + " deep.");
    }
  }

  private static boolean isNumber(FieldType type) {
    return type instanceof FieldType.Whole || type instanceof FieldType.Decimal;
  }
}
