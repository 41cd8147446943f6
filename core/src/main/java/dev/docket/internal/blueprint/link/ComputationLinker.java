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
  private final MemberOrderLinker orders;
  private final DependencyGraph reads = new DependencyGraph();
  private final Map<String, FieldSymbol> fieldsByToken = new HashMap<>();
  private final Map<String, Computation> computations = new HashMap<>();
  private final Map<String, FieldType> summedTypes = new HashMap<>();
  private final Set<String> memberDependent = new HashSet<>();
  private final Map<String, Integer> depths;

  ComputationLinker(LinkContext context, MemberOrderLinker orders) {
    this.context = context;
    this.orders = orders;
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

  MemberOrderLinker orders() {
    return orders;
  }

  @Nullable Computation of(FieldSymbol field) {
    return computations.get(field.declared().token());
  }

  /** The type of the members' field that this one sums, or is the least or greatest of. */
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
    String key = counts ? "count" : declared.has("sum") ? "sum" : requireNonNull(field.extreme());
    SourceString path = requireNonNull(declared.text(key));
    List<String> steps = List.of(path.text().split("\\.", -1));
    if (steps.size() != (counts ? 1 : 2)) {
      declared.error(
          path.position(),
          counts
              ? "'count' takes the name of a collection."
              : "'" + key + "' takes collection.field.");
      return null;
    }
    FieldSymbol collection = collection(entity, declared, path.withText(steps.get(0)));
    if (collection == null || collection.memberEntity() == null) {
      return null;
    }
    EntitySymbol members = context.symbols().entity(collection.memberEntity());
    Expression where = orders.where(field, members.name());
    if (where != null) {
      addReads(field, where, "item", members);
    }
    orders.tested(collection).forEach(name -> addRead(field, members.fields().get(name)));
    boolean isExtreme = key.equals(field.extreme());
    if (!counts) {
      addMemberField(field, members, path.withText(steps.get(1)), isExtreme);
    }
    return new Computation.Rollup(
        steps.get(0),
        counts ? null : steps.get(1),
        where,
        orders.condition(collection),
        isExtreme ? orders.addExtreme(field, collection, steps.get(1), where) : null);
  }

  private static @Nullable FieldSymbol collection(
      EntitySymbol entity, Declaration in, SourceString name) {
    List<String> names =
        entity.fields().values().stream()
            .filter(field -> field.type() == null)
            .map(FieldSymbol::name)
            .toList();
    return in.checkKnown(name, "collection", names) ? entity.fields().get(name.text()) : null;
  }

  private void addMemberField(
      FieldSymbol field, EntitySymbol members, SourceString name, boolean isExtreme) {
    FieldSymbol read = members.fields().get(name.text());
    if (read == null) {
      field.declared().reportUnknown(name, "field", members.fields().keySet());
      return;
    }
    FieldType type = read.type();
    if (isNumber(type)
        || (isExtreme && (type == FieldType.Plain.DATE || type == FieldType.Plain.TIMESTAMP))) {
      summedTypes.put(field.declared().token(), requireNonNull(type));
      addRead(field, read);
      if (isExtreme
          && field.type() != null
          && (isNumber(type) ? !isNumber(field.type()) : field.type() != type)) {
        field
            .declared()
            .errorInValue(
                "type",
                "This must be %s, as %s is."
                    .formatted(
                        isNumber(type) ? "a number" : "a " + type.typeName(), name.quoted()));
      }
    } else if (type != null || read.isCollection()) {
      String rule =
          isExtreme
              ? "Only numbers, dates and timestamps have a min or max"
              : "Only numbers can be summed";
      field.declared().error(name.position(), rule + ", and " + name.quoted() + " is not one.");
    }
  }

  private static boolean isNumber(@Nullable FieldType type) {
    return type instanceof FieldType.Whole || type instanceof FieldType.Decimal;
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
