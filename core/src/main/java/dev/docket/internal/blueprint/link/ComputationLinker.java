package dev.docket.internal.blueprint.link;

import static java.util.Objects.requireNonNull;

import dev.docket.internal.blueprint.expression.Expression;
import dev.docket.internal.blueprint.grammar.Declaration;
import dev.docket.internal.blueprint.grammar.SourceString;
import dev.docket.internal.blueprint.model.Computation;
import dev.docket.internal.blueprint.model.FieldType;
import dev.docket.internal.blueprint.symbol.SymbolTable.EntitySymbol;
import dev.docket.internal.blueprint.symbol.SymbolTable.FieldSymbol;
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
  private final DependencyGraph reads = new DependencyGraph();
  private final Map<String, FieldSymbol> fieldsByToken = new HashMap<>();
  private final Map<String, Computation> computations = new HashMap<>();
  private final Map<String, FieldType> summedTypes = new HashMap<>();
  private final Set<String> memberDependent = new HashSet<>();
  private final Map<String, Integer> depths;

  ComputationLinker(LinkContext context) {
    this.context = context;
    for (EntitySymbol entity : context.symbols().entities().values()) {
      entity.fields().values().stream()
          .filter(field -> field.isComputed() && !field.isCollection())
          .forEach(field -> add(entity, field));
    }
    DependencyGraph.Sorted sorted = reads.sort();
    sorted.cycles().forEach(this::reportCycle);
    depths = sorted.depths();
    sorted.order().forEach(this::visitInOrder);
  }

  /** The fields that this one reads have been visited already. */
  private void visitInOrder(String token) {
    FieldSymbol field = requireNonNull(fieldsByToken.get(token));
    Declaration declared = field.declared();
    // Only the first field past the limit is reported, and not all that build on it.
    if (depth(field) == MAX_DEPTH + 1 && declared.exceeds(depth(field), MAX_DEPTH)) {
      declared.error("Computed fields build on each other at most " + MAX_DEPTH + " deep.");
    }
    if (of(field) instanceof Computation.Rollup
        || reads.of(token).stream().anyMatch(memberDependent::contains)) {
      memberDependent.add(token);
    }
  }

  /** The tokens of the fields that a change to another instance can change. */
  Set<String> memberDependentFields() {
    return memberDependent;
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
    return 1 + depths.getOrDefault(field.declared().token(), -1);
  }

  private void add(EntitySymbol entity, FieldSymbol field) {
    Declaration declared = field.declared();
    fieldsByToken.put(declared.token(), field);
    reads.add(declared.token());
    Computation computation =
        declared.has("derive") ? derive(entity, field) : rollup(entity, field);
    if (computation != null) {
      computations.put(declared.token(), computation);
    }
  }

  private @Nullable Computation derive(EntitySymbol entity, FieldSymbol field) {
    Declaration declared = field.declared();
    ExpressionScope scope =
        ExpressionScope.stateOnly("A derived field", "self", entity.name(), field.facet());
    Expression value =
        context
            .expressions()
            .typed(declared.node("derive"), declared.token(), scope, AssignmentTarget.of(field));
    if (value == null) {
      return null;
    }
    addReads(field, value, "self", entity);
    return new Computation.Derive(value);
  }

  private @Nullable Computation rollup(EntitySymbol entity, FieldSymbol field) {
    Declaration declared = field.declared();
    boolean counts = declared.has("count");
    SourceString path = requireNonNull(declared.text(counts ? "count" : "sum"));
    List<String> steps = List.of(path.text().split("\\.", -1));
    if (steps.size() != (counts ? 1 : 2)) {
      declared.error(
          path.position(),
          counts ? "'count' takes the name of a collection." : "'sum' takes collection.field.");
      return null;
    }
    EntitySymbol members = members(entity, declared, path.withText(steps.get(0)));
    if (members == null) {
      return null;
    }
    ExpressionScope scope =
        ExpressionScope.stateOnly(
            "The 'where' of a count or sum", "item", members.name(), field.facet());
    Expression where = context.expressions().condition(declared, "where", scope);
    if (where != null) {
      addReads(field, where, "item", members);
    }
    if (!counts) {
      addSummedField(field, members, path.withText(steps.get(1)));
    }
    return new Computation.Rollup(steps.get(0), counts ? null : steps.get(1), where);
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

  private void addSummedField(FieldSymbol field, EntitySymbol members, SourceString name) {
    FieldSymbol summed = members.fields().get(name.text());
    if (summed == null) {
      field.declared().reportUnknown(name, "field", members.fields().keySet());
    } else if (summed.type() instanceof FieldType.Whole
        || summed.type() instanceof FieldType.Decimal) {
      summedTypes.put(field.declared().token(), summed.type());
      addRead(field, summed);
    } else if (summed.type() != null || summed.isCollection()) {
      String message = "Only numbers can be summed, and " + name.quoted() + " is not one.";
      field.declared().error(name.position(), message);
    }
  }

  private void addReads(
      FieldSymbol field, Expression expression, String variable, EntitySymbol entity) {
    expression
        .pathsFrom(variable)
        .forEach(steps -> addRead(field, entity.fields().get(steps.get(0))));
  }

  private void addRead(FieldSymbol reader, @Nullable FieldSymbol read) {
    if (read != null && read.isComputed() && !read.isCollection()) {
      reads.add(reader.declared().token(), read.declared().token());
    }
  }

  private void reportCycle(List<String> cycle) {
    Declaration first = requireNonNull(fieldsByToken.get(cycle.get(0))).declared();
    first.error(
        "Computed fields depend on each other in a cycle: " + String.join(" -> ", cycle) + ".");
  }
}
