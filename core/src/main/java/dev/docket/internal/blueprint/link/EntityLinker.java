package dev.docket.internal.blueprint.link;

import static java.util.Objects.requireNonNull;

import dev.docket.error.ErrorCode;
import dev.docket.internal.blueprint.grammar.Declaration;
import dev.docket.internal.blueprint.grammar.NameRule;
import dev.docket.internal.blueprint.grammar.SourceString;
import dev.docket.internal.blueprint.model.Check;
import dev.docket.internal.blueprint.model.Computation;
import dev.docket.internal.blueprint.model.Entity;
import dev.docket.internal.blueprint.model.Facet;
import dev.docket.internal.blueprint.model.Field;
import dev.docket.internal.blueprint.model.FieldType;
import dev.docket.internal.blueprint.model.QualifiedField;
import dev.docket.internal.blueprint.symbol.SymbolTable;
import dev.docket.internal.blueprint.symbol.SymbolTable.EntitySymbol;
import dev.docket.internal.blueprint.symbol.SymbolTable.FacetSymbol;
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
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Links each entity: its fields, invariants and projections, and the refs and rollups of other
 * entities that depend on it.
 */
public final class EntityLinker {
  private final LinkContext context;
  private final FieldLinker fields;
  private final UniqueKeyLinker uniqueKeys;
  private final Map<String, Map<String, Field>> fieldsByEntity = new TreeMap<>();
  private final Map<String, List<QualifiedField>> referrers = new HashMap<>();
  private final Map<String, List<QualifiedField>> rollups = new HashMap<>();
  private final Set<String> takenNames = new HashSet<>();

  public EntityLinker(LinkContext context) {
    var computations = new ComputationLinker(context);
    this.context = context;
    this.fields = new FieldLinker(context, computations);
    this.uniqueKeys = new UniqueKeyLinker(computations);
  }

  public Map<String, Entity> link() {
    Map<String, EntitySymbol> parts = context.symbols().entities();

    parts.forEach((name, part) -> fieldsByEntity.put(name, fields.fields(part)));
    fieldsByEntity.forEach((name, own) -> own.values().forEach(field -> index(name, field)));
    Map<String, Entity> entities = new LinkedHashMap<>();
    parts.forEach((name, part) -> entities.put(name, entity(part)));
    return Collections.unmodifiableMap(entities);
  }

  private void index(String entity, Field field) {
    var name = new QualifiedField(entity, field.name());
    if (field.type() instanceof FieldType.Ref ref) {
      referrers.computeIfAbsent(ref.to(), key -> new ArrayList<>()).add(name);
    }
    if (field.computation() instanceof Computation.Rollup rollup) {
      FieldSymbol collection =
          requireNonNull(context.symbols().entity(entity).fields().get(rollup.collection()));
      rollups
          .computeIfAbsent(requireNonNull(collection.memberEntity()), key -> new ArrayList<>())
          .add(name);
    }
  }

  private Entity entity(EntitySymbol part) {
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
        new ProjectionLinker(context, part).link(),
        List.copyOf(referrers.getOrDefault(part.name(), List.of())),
        List.copyOf(rollups.getOrDefault(part.name(), List.of())));
  }

  private static Facet facet(EntitySymbol entity, FacetSymbol facet) {
    LifecycleChecker.check(entity, facet);
    return new Facet(
        facet.name(),
        facet.body().string("lifecycle"),
        Collections.unmodifiableMap(facet.params().values()));
  }

  private static @Nullable String title(EntitySymbol entity) {
    SourceString title = entity.declared().text("title");
    if (title == null || !entity.declared().checkKnown(title, "field", entity.readableFields())) {
      return null;
    }
    FieldSymbol field = entity.fields().get(title.text());
    if (field != null && field.isCollection()) {
      entity.declared().error(title.position(), "A collection cannot be the title.");
    }
    return title.text();
  }

  private @Nullable String renamedFrom(EntitySymbol entity) {
    SourceString former = entity.declared().text("renamedFrom");
    if (former == null) {
      return null;
    }
    String full =
        former.text().contains(".") ? former.text() : entity.module() + "." + former.text();
    Stream.of(full.split("\\.", 2))
        .forEach(
            step ->
                NameRule.STEP.check(new SourceString(step, former.position()), entity.declared()));
    if (!takenNames.add(full) || full.equals(entity.name())) {
      entity.declared().error(former.position(), FieldLinker.formerNameTakenMessage(former));
    }
    return full;
  }

  /**
   * Orders invariants by facet: the identity facet first, then by name. The order in which facets
   * are written must not count, because the revision ignores it.
   */
  private List<Check> invariants(EntitySymbol entity) {
    return entity.facets().values().stream()
        .sorted(
            Comparator.comparing(
                facet -> facet.name().equals(SymbolTable.IDENTITY) ? "" : facet.name()))
        .flatMap(
            facet ->
                facet.body().children("invariants").stream()
                    .flatMap(each -> invariant(entity, facet, each)))
        .toList();
  }

  private Stream<Check> invariant(EntitySymbol entity, FacetSymbol facet, Declaration declared) {
    ExpressionScope scope = ExpressionScope.stateOnly("An invariant", "self", entity.name(), facet);
    LocatedExpression condition = context.expressions().condition(declared, "check", scope);
    if (condition != null) {
      new OwnFieldChecker(context.symbols()).check(condition, "self", entity, true);
    }
    return context.check(declared, condition, entity.module(), facet, ErrorCode.INVARIANT_VIOLATED);
  }
}
