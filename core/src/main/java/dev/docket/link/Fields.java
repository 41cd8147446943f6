package dev.docket.link;

import static java.util.Objects.requireNonNull;

import dev.docket.blueprint.CollectionField;
import dev.docket.blueprint.Computation;
import dev.docket.blueprint.Field;
import dev.docket.blueprint.FieldType;
import dev.docket.expression.Expression;
import dev.docket.link.Outline.ActionPart;
import dev.docket.link.Outline.EntityPart;
import dev.docket.link.Outline.FieldPart;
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
final class Fields {
  /** No declared name has a colon, so this collides with none. */
  private static final String EXACT_SUFFIX = ":exact";

  private final Context context;
  private final Computations computations;

  Fields(Context context, Computations computations) {
    this.context = context;
    this.computations = computations;
  }

  Map<String, Field> fields(EntityPart entity) {
    checkRenames(entity);
    Map<String, Expression> initials = new HashMap<>();
    var reads = new Dependencies();
    for (FieldPart part : entity.fields().values()) {
      reads.add(part.name());
      Compiled initial = part.isStored() ? initial(entity, part) : null;
      if (initial != null) {
        initials.put(part.name(), initial.expression());
        initialsRead(entity, initial).forEach(read -> reads.add(part.name(), read));
      }
    }
    Dependencies.Sorted sorted = reads.sort();
    for (List<String> cycle : sorted.cycles()) {
      requireNonNull(entity.fields().get(cycle.get(0)))
          .declared()
          .faultInValue(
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

  Map<String, CollectionField> collections(EntityPart entity) {
    Map<String, CollectionField> collections = new TreeMap<>();
    for (FieldPart part : entity.fields().values()) {
      Declaration declared = part.declared();
      if (!part.isCollection()) {
        continue;
      }
      declared.require("by");
      declared.refuse(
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
      Word by = declared.text("by");
      String members = part.members();
      if (by != null && members != null) {
        checkRefersBack(entity, declared, context.outline().entity(members), by);
        collections.put(
            part.name(),
            new CollectionField(
                part.name(),
                declared.token(),
                part.facet().name(),
                members,
                by.text(),
                Types.presentation(declared, part.order())));
      }
    }
    return Collections.unmodifiableMap(collections);
  }

  private static void checkRefersBack(
      EntityPart entity, Declaration collection, EntityPart members, Word by) {
    FieldPart ref = members.fields().get(by.text());
    if (ref == null) {
      collection.unknown(by, "field", members.fields().keySet());
    } else if (ref.isCollection()
        || (ref.type() != null
            && !(ref.type() instanceof FieldType.Ref back && back.to().equals(entity.name())))) {
      collection.fault(
          by.position(),
          "%s of %s is not a ref to %s.".formatted(by.quoted(), members.name(), entity.name()));
    }
  }

  private void add(
      EntityPart entity, FieldPart part, @Nullable Expression initial, Map<String, Field> fields) {
    Declaration declared = part.declared();
    Sight sight = Sight.request("The 'allow' of a field", entity).withParams(part.facet());
    FieldType type = requireNonNull(context.types(entity.module(), sight).read(declared));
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
            Types.presentation(declared, part.order()),
            part.isRequired(),
            part.isImmutable(),
            ConstantValues.read(declared, "default", type),
            initial,
            computation,
            declared.string("renamedFrom"),
            declared.flag("restate", false),
            false));
  }

  private Field exactSum(FieldPart part, int scale, int slot) {
    return new Field(
        part.name() + EXACT_SUFFIX,
        part.declared().token(),
        part.facet().name(),
        slot,
        new FieldType.Decimal(scale, null, null),
        Types.presentation(part.declared(), part.order()),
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

  private static void checkComputed(FieldPart part) {
    String reason = "does not apply to a computed field";
    Declaration declared = part.declared();
    // A count or a sum starts at 0, so its author may say so.
    boolean totals = !declared.has("derive");
    JsonNode start = declared.value("default");
    if (!totals || start == null || !start.isNumber() || start.decimalValue().signum() != 0) {
      declared.refuse(reason, "default");
    }
    declared.refuse(reason, "initial");
    if (part.isImmutable()) {
      declared.refuse(reason, "immutable");
    }
  }

  private static void checkStored(FieldPart part) {
    Declaration declared = part.declared();
    if (!declared.mentions("count") && !declared.mentions("sum")) {
      declared.refuse("goes with 'count' or 'sum'", "where");
    }
    if (declared.flag("restate", false)) {
      declared.refuse("goes with 'derive', 'count' or 'sum'", "restate");
    }
    if (declared.has("initial")) {
      declared.refuse("cannot stand beside 'initial'", "default");
    }
    if (!part.facet().name().equals(Outline.IDENTITY)
        && !part.startsFilled()
        && part.isRequired()) {
      declared.fault(
          "The %s is required, but nothing can fill it at creation. Give it a 'default' or an 'initial', or move it to the identity facet."
              .formatted(declared));
    }
  }

  private @Nullable Compiled initial(EntityPart entity, FieldPart part) {
    Declaration declared = part.declared();
    if (!declared.has("initial")) {
      return null;
    }
    ActionPart create =
        requireNonNull(context.outline().actions().get(entity.name() + ".identity.create"));
    Sight sight =
        Sight.request("'initial'", entity)
            .with("input", Structs.input(create))
            .withParams(part.facet())
            .withNext();
    var target = new Fit.Target("The " + declared, part.type(), part.isRequired());
    return context.expressions().typed(declared.node("initial"), declared.token(), sight, target);
  }

  private static List<String> initialsRead(EntityPart entity, Compiled initial) {
    List<String> names = new ArrayList<>();
    for (List<String> steps : OwnReads.pathsFrom(initial.expression(), "self")) {
      FieldPart read = entity.fields().get(steps.get(0));
      if (read != null && read.isComputed()) {
        initial.fault(
            initial.offsetOf(read.name()),
            "'initial' cannot read '" + read.name() + "', which is computed afterwards.");
      } else if (read != null && read.declared().has("initial")) {
        names.add(read.name());
      }
    }
    return names;
  }

  private void checkRenames(EntityPart entity) {
    Set<String> taken = new HashSet<>(List.of("id", "version"));
    for (FieldPart part : entity.fields().values()) {
      Word former = part.declared().text("renamedFrom");
      if (former != null) {
        NameRule.IDENTIFIER.check(former, part.declared());
        if (!taken.add(former.text()) || former.text().equals(part.name())) {
          part.declared().fault(former.position(), stillTaken(former));
        }
      }
      if (context.outline().retired().contains(entity.name() + "." + part.name())) {
        part.declared().fault("Another facet retires the " + part.declared() + ".");
      }
    }
  }

  static String stillTaken(Word former) {
    return "'renamedFrom' takes a former name that nothing else claims, and "
        + former.quoted()
        + " is taken.";
  }
}
