package dev.docket.internal.blueprint.link;

import static java.util.Objects.requireNonNull;

import dev.docket.internal.blueprint.expression.Expression;
import dev.docket.internal.blueprint.grammar.Declaration;
import dev.docket.internal.blueprint.grammar.SourceString;
import dev.docket.internal.blueprint.model.CollectionField;
import dev.docket.internal.blueprint.model.Computation;
import dev.docket.internal.blueprint.model.Field;
import dev.docket.internal.blueprint.model.FieldType;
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
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Links an entity's fields and collections. Slots are assigned by name, because the revision
 * ignores the order in which fields are written. Stored fields come first, and each computed field
 * follows the fields that it reads.
 */
record FieldLinker(LinkContext context, ComputationLinker computations) {
  /** No declared name has a colon, so this collides with none. */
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
                FieldTypeReader.presentation(declared, field.order())));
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
        ExpressionScope.request("The 'allow' of a field", entity).withParams(field.facet());
    FieldType type = requireNonNull(context.typeReader(entity.module(), scope).read(declared));
    Computation computation = computations.of(field);
    if (computations.summedType(field) instanceof FieldType.Decimal summed
        && summed.scale() > scale(type)) {
      Field exact = exactSum(field, summed.scale(), fields.size());
      fields.put(exact.name(), exact);
      computation = new Computation.Rounded(exact.name());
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
            false));
  }

  private Field exactSum(FieldSymbol field, int scale, int slot) {
    return new Field(
        field.name() + EXACT_SUFFIX,
        field.declared().token(),
        field.facet().name(),
        slot,
        new FieldType.Decimal(scale, null, null),
        FieldTypeReader.presentation(field.declared(), field.order()),
        false,
        false,
        null,
        null,
        computations.of(field),
        null,
        false,
        true);
  }

  private static int scale(FieldType type) {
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
