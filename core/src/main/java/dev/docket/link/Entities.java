package dev.docket.link;

import static java.util.Objects.requireNonNull;

import dev.docket.blueprint.Check;
import dev.docket.blueprint.Computation;
import dev.docket.blueprint.Entity;
import dev.docket.blueprint.Facet;
import dev.docket.blueprint.Field;
import dev.docket.blueprint.FieldName;
import dev.docket.blueprint.FieldType;
import dev.docket.error.ErrorCode;
import dev.docket.link.Outline.EntityPart;
import dev.docket.link.Outline.FacetPart;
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
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Links each entity: its fields, invariants and projections, and the refs and rollups of other
 * entities that depend on it.
 */
final class Entities {
  private final Context context;
  private final Fields fields;
  private final UniqueKeys uniqueKeys;
  private final Map<String, Map<String, Field>> fieldsByEntity = new TreeMap<>();
  private final Map<String, List<FieldName>> referrers = new HashMap<>();
  private final Map<String, List<FieldName>> rollups = new HashMap<>();
  private final Set<String> takenNames = new HashSet<>();

  Entities(Context context) {
    var computations = new Computations(context);
    this.context = context;
    this.fields = new Fields(context, computations);
    this.uniqueKeys = new UniqueKeys(computations);
  }

  Map<String, Entity> link() {
    Map<String, EntityPart> parts = context.outline().entities();

    parts.forEach((name, part) -> fieldsByEntity.put(name, fields.fields(part)));
    fieldsByEntity.forEach((name, own) -> own.values().forEach(field -> index(name, field)));
    Map<String, Entity> entities = new LinkedHashMap<>();
    parts.forEach((name, part) -> entities.put(name, entity(part)));
    return Collections.unmodifiableMap(entities);
  }

  private void index(String entity, Field field) {
    var name = new FieldName(entity, field.name());
    if (field.type() instanceof FieldType.Ref ref) {
      referrers.computeIfAbsent(ref.to(), key -> new ArrayList<>()).add(name);
    }
    if (field.computation() instanceof Computation.Rollup rollup) {
      FieldPart collection =
          requireNonNull(context.outline().entity(entity).fields().get(rollup.collection()));
      rollups
          .computeIfAbsent(requireNonNull(collection.members()), key -> new ArrayList<>())
          .add(name);
    }
  }

  private Entity entity(EntityPart part) {
    Map<String, Facet> facets = new LinkedHashMap<>();
    part.facets().forEach((name, facet) -> facets.put(name, facet(part, facet)));
    Map<String, Field> own = requireNonNull(fieldsByEntity.get(part.name()));
    return new Entity(
        part.name(),
        part.module(),
        part.declared().label(),
        title(part),
        renamedFrom(part),
        Collections.unmodifiableMap(facets),
        own,
        List.copyOf(own.values()),
        fields.collections(part),
        uniqueKeys.link(part),
        invariants(part),
        new Projections(context, part).link(),
        List.copyOf(referrers.getOrDefault(part.name(), List.of())),
        List.copyOf(rollups.getOrDefault(part.name(), List.of())));
  }

  private static Facet facet(EntityPart entity, FacetPart facet) {
    Lifecycles.check(entity, facet);
    return new Facet(
        facet.name(),
        facet.body().string("lifecycle"),
        Collections.unmodifiableMap(facet.params().values()));
  }

  private static @Nullable String title(EntityPart entity) {
    Word title = entity.declared().text("title");
    if (title == null || !entity.declared().knows(title, "field", entity.readable())) {
      return null;
    }
    FieldPart field = entity.fields().get(title.text());
    if (field != null && field.isCollection()) {
      entity.declared().fault(title.position(), "A collection cannot be the title.");
    }
    return title.text();
  }

  private @Nullable String renamedFrom(EntityPart entity) {
    Word former = entity.declared().text("renamedFrom");
    if (former == null) {
      return null;
    }
    String full =
        former.text().contains(".") ? former.text() : entity.module() + "." + former.text();
    Stream.of(full.split("\\.", 2))
        .forEach(step -> NameRule.STEP.check(new Word(step, former.position()), entity.declared()));
    if (!takenNames.add(full) || full.equals(entity.name())) {
      entity.declared().fault(former.position(), Fields.stillTaken(former));
    }
    return full;
  }

  /**
   * Orders invariants by facet: the identity facet first, then by name. The order in which facets
   * are written must not count, because the revision ignores it.
   */
  private List<Check> invariants(EntityPart entity) {
    return entity.facets().values().stream()
        .sorted(
            Comparator.comparing(
                facet -> facet.name().equals(Outline.IDENTITY) ? "" : facet.name()))
        .flatMap(
            facet ->
                facet.body().children("invariants").stream()
                    .flatMap(each -> invariant(entity, facet, each)))
        .toList();
  }

  private Stream<Check> invariant(EntityPart entity, FacetPart facet, Declaration declared) {
    Sight sight = Sight.timeless("An invariant", "self", entity.name(), facet);
    Compiled condition = context.expressions().condition(declared, "check", sight);
    if (condition != null) {
      new OwnReads(context.outline()).check(condition, "self", entity, true);
    }
    return context.check(declared, condition, entity.module(), facet, ErrorCode.INVARIANT_VIOLATED);
  }
}
