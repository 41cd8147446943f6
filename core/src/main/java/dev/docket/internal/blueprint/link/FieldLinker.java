package dev.docket.internal.blueprint.link;

import static java.util.Objects.requireNonNull;

import dev.docket.internal.blueprint.expression.Expression;
import dev.docket.internal.blueprint.grammar.Declaration;
import dev.docket.internal.blueprint.grammar.NameRule;
import dev.docket.internal.blueprint.grammar.SourceString;
import dev.docket.internal.blueprint.model.CollectionField;
import dev.docket.internal.blueprint.model.Computation;
import dev.docket.internal.blueprint.model.Field;
import dev.docket.internal.blueprint.model.FieldType;
import dev.docket.internal.blueprint.symbol.ConstantReader;
import dev.docket.internal.blueprint.symbol.FieldTypeReader;
import dev.docket.internal.blueprint.symbol.SymbolTable;
import dev.docket.internal.blueprint.symbol.SymbolTable.ActionSymbol;
import dev.docket.internal.blueprint.symbol.SymbolTable.EntitySymbol;
import dev.docket.internal.blueprint.symbol.SymbolTable.FieldSymbol;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Links an entity's fields and collections. Slots are assigned by name, because the revision
 * ignores the order in which fields are written. Stored fields come first, and each computed field
 * follows the fields that it reads.
 */
final class FieldLinker {
  /** No declared name has a colon, so this collides with none. */
  private static final String EXACT_SUFFIX = ":exact";

  private final LinkContext context;
  private final ComputationLinker computations;

  FieldLinker(LinkContext context, ComputationLinker computations) {
    this.context = context;
    this.computations = computations;
  }

  Map<String, Field> fields(EntitySymbol entity) {
    checkRenames(entity);
    Map<String, Expression> initials = new HashMap<>();
    var reads = new DependencyGraph();
    for (FieldSymbol part : entity.fields().values()) {
      reads.add(part.name());
      LocatedExpression initial = part.isStored() ? initial(entity, part) : null;
      if (initial != null) {
        initials.put(part.name(), initial.expression());
        initialsRead(entity, initial).forEach(read -> reads.add(part.name(), read));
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
        .filter(part -> part.type() != null)
        .sorted(Comparator.comparingInt(computations::depth))
        .forEachOrdered(part -> add(entity, part, initials.get(part.name()), fields));
    return Collections.unmodifiableMap(fields);
  }

  Map<String, CollectionField> collections(EntitySymbol entity) {
    Map<String, CollectionField> collections = new TreeMap<>();
    for (FieldSymbol part : entity.fields().values()) {
      Declaration declared = part.declared();
      if (!part.isCollection()) {
        continue;
      }
      declared.require("by");
      declared.forbid(
          "does not apply to a collection",
          "required",
          "default",
          "immutable",
          "unique",
          "initial",
          "derive",
          "count",
          "sum",
          "where",
          "restate");
      SourceString by = declared.text("by");
      String members = part.memberEntity();
      if (by != null && members != null) {
        checkRefersBack(entity, declared, context.symbols().entity(members), by);
        collections.put(
            part.name(),
            new CollectionField(
                part.name(),
                declared.token(),
                part.facet().name(),
                members,
                by.text(),
                FieldTypeReader.presentation(declared, part.order())));
      }
    }
    return Collections.unmodifiableMap(collections);
  }

  private static void checkRefersBack(
      EntitySymbol entity, Declaration collection, EntitySymbol members, SourceString by) {
    FieldSymbol ref = members.fields().get(by.text());
    if (ref == null) {
      collection.reportUnknown(by, "field", members.fields().keySet());
    } else if (ref.isCollection()
        || (ref.type() != null
            && !(ref.type() instanceof FieldType.Ref back && back.to().equals(entity.name())))) {
      collection.error(
          by.position(),
          "%s of %s is not a ref to %s.".formatted(by.quoted(), members.name(), entity.name()));
    }
  }

  private void add(
      EntitySymbol entity,
      FieldSymbol part,
      @Nullable Expression initial,
      Map<String, Field> fields) {
    Declaration declared = part.declared();
    ExpressionScope scope =
        ExpressionScope.request("The 'allow' of a field", entity).withParams(part.facet());
    FieldType type = requireNonNull(context.typeReader(entity.module(), scope).read(declared));
    Computation computation = computations.of(part);
    if (part.isComputed()) {
      checkComputed(part);
    } else {
      checkStored(part);
    }
    if (computations.summedType(part) instanceof FieldType.Decimal summed
        && summed.scale() > scale(type)) {
      Field exact = exactSum(part, summed.scale(), fields.size());
      fields.put(exact.name(), exact);
      computation = new Computation.Rounded(exact.name());
    }
    fields.put(
        part.name(),
        new Field(
            part.name(),
            declared.token(),
            part.facet().name(),
            fields.size(),
            type,
            FieldTypeReader.presentation(declared, part.order()),
            part.isRequired(),
            part.isImmutable(),
            ConstantReader.read(declared, "default", type),
            initial,
            computation,
            declared.string("renamedFrom"),
            declared.flag("restate", false),
            false));
  }

  private Field exactSum(FieldSymbol part, int scale, int slot) {
    return new Field(
        part.name() + EXACT_SUFFIX,
        part.declared().token(),
        part.facet().name(),
        slot,
        new FieldType.Decimal(scale, null, null),
        FieldTypeReader.presentation(part.declared(), part.order()),
        false,
        false,
        null,
        null,
        computations.of(part),
        null,
        false,
        true);
  }

  private static int scale(FieldType type) {
    return type instanceof FieldType.Decimal decimal ? decimal.scale() : 0;
  }

  private static void checkComputed(FieldSymbol part) {
    String reason = "does not apply to a computed field";
    Declaration declared = part.declared();
    // A count or a sum starts at 0, so its author may say so.
    boolean totals = !declared.has("derive");
    JsonNode start = declared.value("default");
    if (!totals || start == null || !start.isNumber() || start.decimalValue().signum() != 0) {
      declared.forbid(reason, "default");
    }
    declared.forbid(reason, "initial");
    if (part.isImmutable()) {
      declared.forbid(reason, "immutable");
    }
  }

  private static void checkStored(FieldSymbol part) {
    Declaration declared = part.declared();
    if (!declared.mentions("count") && !declared.mentions("sum")) {
      declared.forbid("goes with 'count' or 'sum'", "where");
    }
    if (declared.flag("restate", false)) {
      declared.forbid("goes with 'derive', 'count' or 'sum'", "restate");
    }
    if (declared.has("initial")) {
      declared.forbid("cannot stand beside 'initial'", "default");
    }
    if (!part.facet().name().equals(SymbolTable.IDENTITY)
        && !part.hasInitialValue()
        && part.isRequired()) {
      declared.error(
          "The %s is required, but nothing can fill it at creation. Give it a 'default' or an 'initial', or move it to the identity facet."
              .formatted(declared));
    }
  }

  private @Nullable LocatedExpression initial(EntitySymbol entity, FieldSymbol part) {
    Declaration declared = part.declared();
    if (!declared.has("initial")) {
      return null;
    }
    ActionSymbol create =
        requireNonNull(context.symbols().actions().get(entity.name() + ".identity.create"));
    ExpressionScope scope =
        ExpressionScope.request("'initial'", entity)
            .with("input", StructTypes.input(create))
            .withParams(part.facet())
            .withNext();
    var target = new AssignmentChecker.Target("The " + declared, part.type(), part.isRequired());
    return context.expressions().typed(declared.node("initial"), declared.token(), scope, target);
  }

  private static List<String> initialsRead(EntitySymbol entity, LocatedExpression initial) {
    List<String> names = new ArrayList<>();
    for (List<String> steps : OwnFieldChecker.pathsFrom(initial.expression(), "self")) {
      FieldSymbol read = entity.fields().get(steps.get(0));
      if (read != null && read.isComputed()) {
        initial.error(
            initial.offsetOf(read.name()),
            "'initial' cannot read '" + read.name() + "', which is computed afterwards.");
      } else if (read != null && read.declared().has("initial")) {
        names.add(read.name());
      }
    }
    return names;
  }

  private void checkRenames(EntitySymbol entity) {
    Set<String> taken = new HashSet<>(List.of("id", "version"));
    for (FieldSymbol part : entity.fields().values()) {
      SourceString former = part.declared().text("renamedFrom");
      if (former != null) {
        NameRule.IDENTIFIER.check(former, part.declared());
        if (!taken.add(former.text()) || former.text().equals(part.name())) {
          part.declared().error(former.position(), formerNameTakenMessage(former));
        }
      }
      if (context.symbols().retired().contains(entity.name() + "." + part.name())) {
        part.declared().error("Another facet retires the " + part.declared() + ".");
      }
    }
  }

  static String formerNameTakenMessage(SourceString former) {
    return "'renamedFrom' takes a former name that nothing else claims, and "
        + former.quoted()
        + " is taken.";
  }
}
