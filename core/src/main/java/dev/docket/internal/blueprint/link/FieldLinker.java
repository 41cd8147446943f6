package dev.docket.internal.blueprint.link;

import static java.util.Objects.requireNonNull;

import dev.docket.internal.blueprint.expression.Expression;
import dev.docket.internal.blueprint.grammar.Declaration;
import dev.docket.internal.blueprint.grammar.SourceString;
import dev.docket.internal.blueprint.model.CollectionField;
import dev.docket.internal.blueprint.model.Computation;
import dev.docket.internal.blueprint.model.Field;
import dev.docket.internal.blueprint.model.FieldType;
import dev.docket.internal.blueprint.model.Freeze;
import dev.docket.internal.blueprint.symbol.ConstantReader;
import dev.docket.internal.blueprint.symbol.FieldTypeReader;
import dev.docket.internal.blueprint.symbol.SymbolTable.ActionSymbol;
import dev.docket.internal.blueprint.symbol.SymbolTable.EntitySymbol;
import dev.docket.internal.blueprint.symbol.SymbolTable.FieldSymbol;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Links an entity's fields and collections. Slots are assigned by name, because the revision
 * ignores the order in which fields are written. Stored fields come first, and each computed field
 * follows the fields that it reads.
 */
record FieldLinker(LinkContext context, ComputationLinker computations) {
  /** No declared name has a colon, so hidden fields collide with none. */
  private static final String EXACT_SUFFIX = ":exact";

  Map<String, Field> fields(EntitySymbol entity) {

    Map<String, Expression> initials = new HashMap<>();
    var reads = new DependencyGraph();
    for (FieldSymbol field : entity.fields().values()) {
      reads.add(field.name());
      Expression initial = field.isStored() ? initial(entity, field) : null;
      if (initial != null) {
        initials.put(field.name(), initial);
        for (List<String> path : initial.pathsFrom("self")) {
          FieldSymbol read = entity.fields().get(path.get(0));
          if (read != null && !read.isComputed() && read.declared().has("initial")) {
            reads.add(field.name(), read.name());
          }
        }
      }
    }
    DependencyGraph.Sorted sorted = reads.sort();
    for (List<String> cycle : sorted.cycles()) {
      requireNonNull(entity.fields().get(cycle.get(0)))
          .declared()
          .errorInValue(
              "initial",
              "Initial values read each other in a cycle: " + String.join(" -> ", cycle) + ".");
    }
    Map<String, Field> fields = new LinkedHashMap<>();
    sorted.order().stream()
        .map(name -> requireNonNull(entity.fields().get(name)))
        .filter(field -> field.type() != null)
        .sorted(Comparator.comparingInt(computations::depth))
        .forEachOrdered(field -> add(entity, field, initials.get(field.name()), fields));
    computations.orders().addConditions(entity.name(), fields);
    return Collections.unmodifiableMap(fields);
  }

  Map<String, CollectionField> collections(EntitySymbol entity) {
    Map<String, CollectionField> collections = new TreeMap<>();
    for (FieldSymbol field : entity.fields().values()) {
      Declaration declared = field.declared();
      if (!field.isCollection()) {
        continue;
      }
      declared.require("by");
      SourceString by = declared.text("by");
      String members = field.memberEntity();
      if (by != null && members != null) {
        collections.put(
            field.name(),
            new CollectionField(
                field.name(),
                declared.token(),
                field.facet().name(),
                members,
                by.text(),
                FieldTypeReader.presentation(declared, field.order()),
                computations.orders().of(field),
                computations.orders().tested(field)));
      }
    }
    return Collections.unmodifiableMap(collections);
  }

  private void add(
      EntitySymbol entity,
      FieldSymbol field,
      @Nullable Expression initial,
      Map<String, Field> fields) {
    Declaration declared = field.declared();
    ExpressionScope scope =
        ExpressionScope.request("The 'allow' of a field", entity)
            .withParams(field.facet())
            .withReach(ExpressionScope.Reach.ANY);
    FieldType type = requireNonNull(context.typeReader(entity.module(), scope).read(declared));
    Computation computation = computations.of(field);
    String facet = field.facet().name();
    Freeze freeze = freeze(entity, field);
    if (freeze != null) {
      addHidden(field, facet, freeze.flag(), FieldType.Plain.BOOLEAN, null, fields);
      addHidden(field, facet, freeze.kept(), type, null, fields);
    }
    // A frozen total goes on adding differences unseen, so that it is right when it thaws.
    int summedScale = scale(computations.summedType(field));
    if (summedScale > scale(type)
        || (freeze != null && computation instanceof Computation.Rollup)) {
      String exact = field.name() + EXACT_SUFFIX;
      FieldType whole =
          type instanceof FieldType.Plain ? type : new FieldType.Decimal(summedScale, null, null);
      addHidden(field, facet, exact, whole, computation, fields);
      computation = new Computation.Rounded(exact);
    }
    fields.put(
        field.name(),
        new Field(
            field.name(),
            declared.token(),
            field.facet().name(),
            fields.size(),
            type,
            FieldTypeReader.presentation(declared, field.order()),
            field.isRequired(),
            field.isImmutable(),
            ConstantReader.read(declared, "default", type),
            initial,
            computation,
            declared.string("renamedFrom"),
            declared.flag("restate", false),
            migrate(field),
            freeze,
            false));
  }

  static void addHidden(
      FieldSymbol owner,
      String facet,
      String name,
      FieldType type,
      @Nullable Computation computation,
      Map<String, Field> fields) {
    fields.put(
        name,
        new Field(
            name,
            owner.declared().token(),
            facet,
            fields.size(),
            type,
            FieldTypeReader.presentation(owner.declared(), owner.order()),
            false,
            false,
            null,
            null,
            computation,
            null,
            false,
            null,
            null,
            true));
  }

  /** The states are those of the field's own facet, or else of the one lifecycle that has them. */
  private static @Nullable Freeze freeze(EntitySymbol entity, FieldSymbol field) {
    Declaration declared = field.declared();
    if (!declared.has("freezeOn") || !field.isComputed()) {
      return null;
    }
    List<SourceString> written = declared.strings("freezeOn");
    Set<String> states = written.stream().map(SourceString::text).collect(Collectors.toSet());
    Map<String, List<String>> lifecycles = new TreeMap<>();
    for (FieldSymbol each : entity.fields().values()) {
      if (each.isLifecycle() && each.isStored() && each.type() instanceof FieldType.Choice choice) {
        lifecycles.put(each.name(), choice.choices());
      }
    }
    List<String> fitting =
        lifecycles.keySet().stream()
            .filter(name -> requireNonNull(lifecycles.get(name)).containsAll(states))
            .toList();
    String own = field.facet().body().string("lifecycle");
    String lifecycle =
        own != null && fitting.contains(own) ? own : fitting.size() == 1 ? fitting.get(0) : null;
    List<String> known = lifecycles.values().stream().flatMap(List::stream).toList();
    if (states.isEmpty()) {
      declared.errorInValue("freezeOn", "'freezeOn' needs at least one state.");
    } else if (lifecycle != null) {
      return new Freeze(lifecycle, states, field.name() + ":frozen", field.name() + ":kept");
    } else if (known.isEmpty()
        || written.stream().allMatch(state -> declared.checkKnown(state, "state", known))) {
      declared.errorInValue(
          "freezeOn",
          "'freezeOn' needs a 'lifecycle' that has all these states: this facet's, or just one in the entity.");
    }
    return null;
  }

  /** The program in force is not known here, so {@code old} has no type yet. */
  private @Nullable String migrate(FieldSymbol field) {
    Declaration declared = field.declared();
    Expression value =
        context
            .expressions()
            .typed(
                declared.node("migrate"),
                declared.token(),
                ExpressionScope.migration(field.facet()),
                AssignmentTarget.of(field));
    return value == null ? null : value.source();
  }

  private static int scale(@Nullable FieldType type) {
    return type instanceof FieldType.Decimal decimal ? decimal.scale() : 0;
  }

  private @Nullable Expression initial(EntitySymbol entity, FieldSymbol field) {
    Declaration declared = field.declared();
    if (!declared.has("initial")) {
      return null;
    }
    ActionSymbol create =
        requireNonNull(context.symbols().actions().get(entity.name() + ".identity.create"));
    ExpressionScope scope =
        ExpressionScope.request("'initial'", entity)
            .with("input", StructTypes.input(create))
            .withParams(field.facet())
            .withReach(ExpressionScope.Reach.STORED_FIELDS)
            .withNext();
    return context
        .expressions()
        .typed(declared.node("initial"), declared.token(), scope, AssignmentTarget.of(field));
  }
}
