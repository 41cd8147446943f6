package dev.docket.internal.blueprint.link;

import static java.util.Objects.requireNonNull;

import dev.docket.blueprint.UniqueKey;
import dev.docket.error.ErrorCode;
import dev.docket.internal.blueprint.grammar.SourceString;
import dev.docket.internal.blueprint.model.Check;
import dev.docket.internal.blueprint.model.Computation;
import dev.docket.internal.blueprint.model.Entity;
import dev.docket.internal.blueprint.model.Facet;
import dev.docket.internal.blueprint.model.Field;
import dev.docket.internal.blueprint.model.FieldType;
import dev.docket.internal.blueprint.model.Projection;
import dev.docket.internal.blueprint.model.QualifiedField;
import dev.docket.internal.blueprint.symbol.SymbolTable;
import dev.docket.internal.blueprint.symbol.SymbolTable.EntitySymbol;
import dev.docket.internal.blueprint.symbol.SymbolTable.FacetSymbol;
import dev.docket.internal.blueprint.symbol.SymbolTable.FieldSymbol;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Links each entity: its fields, invariants and projections, and the refs and rollups of other
 * entities that depend on it.
 */
final class EntityLinker {
  private final LinkContext context;
  private final FieldLinker fields;
  private final Map<String, Map<String, Field>> fieldsByEntity = new TreeMap<>();
  private final Map<String, List<QualifiedField>> referrers = new HashMap<>();
  private final Map<String, List<QualifiedField>> rollups = new HashMap<>();

  EntityLinker(LinkContext context, ComputationLinker computations) {
    this.context = context;
    this.fields = new FieldLinker(context, computations);
  }

  Map<String, Entity> link() {
    Map<String, EntitySymbol> symbols = context.symbols().entities();
    symbols.forEach((name, symbol) -> fieldsByEntity.put(name, fields.fields(symbol)));
    fieldsByEntity.forEach((name, own) -> own.values().forEach(field -> index(name, field)));
    Map<String, Entity> entities = new LinkedHashMap<>();
    symbols.forEach((name, symbol) -> entities.put(name, entity(symbol)));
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

  private Entity entity(EntitySymbol symbol) {
    Map<String, @Nullable String> formerNames = new HashMap<>();
    symbol
        .declared()
        .children("facets")
        .forEach(facet -> formerNames.put(facet.name(), facet.string("renamedFrom")));
    Map<String, Facet> facets = new LinkedHashMap<>();
    for (FacetSymbol facet : symbol.facets().values()) {
      Map<String, Object> params = Collections.unmodifiableMap(facet.params().values());
      facets.put(
          facet.name(),
          new Facet(
              facet.name(),
              formerNames.get(facet.name()),
              facet.body().string("lifecycle"),
              params));
    }
    Map<String, Field> own = requireNonNull(fieldsByEntity.get(symbol.name()));
    SourceString formerName = symbol.declared().text("renamedFrom");
    return new Entity(
        symbol.name(),
        symbol.module(),
        symbol.declared().label(),
        symbol.declared().string("title"),
        formerName == null ? null : formerName.qualifiedBy(symbol.module()).text(),
        Collections.unmodifiableMap(facets),
        own,
        List.copyOf(own.values()),
        fields.collections(symbol),
        uniqueKeys(symbol),
        invariants(symbol),
        new ProjectionLinker(context, symbol).link(),
        symbol.declared().groups("indexes").stream()
            .map(keys -> keys.stream().map(key -> Projection.Order.parse(key.text())).toList())
            .toList(),
        List.copyOf(referrers.getOrDefault(symbol.name(), List.of())),
        List.copyOf(rollups.getOrDefault(symbol.name(), List.of())),
        fields.computations().orders().withMembers(symbol.name()));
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
        .flatMap(facet -> invariants(entity, facet))
        .toList();
  }

  private Stream<Check> invariants(EntitySymbol entity, FacetSymbol facet) {
    ExpressionScope scope =
        ExpressionScope.stateOnly("An invariant", "self", entity.name(), facet)
            .withReach(ExpressionScope.Reach.OWN_FIELDS_AND_MEMBERS);
    return facet.body().children("invariants").stream()
        .flatMap(each -> context.check(each, scope, facet.name(), ErrorCode.INVARIANT_VIOLATED));
  }

  /** Those of single fields and those that facets list, in the order of their tokens. */
  static List<UniqueKey> uniqueKeys(EntitySymbol entity) {
    Map<String, UniqueKey> keys = new TreeMap<>();
    for (FieldSymbol field : entity.fields().values()) {
      if (field.isUnique()) {
        String token = field.declared().token();
        boolean caseInsensitive = field.declared().text("unique") != null;
        keys.put(token, new UniqueKey(token, List.of(field.name()), caseInsensitive));
      }
    }
    for (FacetSymbol facet : entity.facets().values()) {
      for (List<SourceString> group : facet.body().groups("unique")) {
        List<String> names = group.stream().map(SourceString::text).toList();
        String token = facet.token() + ".unique." + String.join("+", names);
        keys.put(token, new UniqueKey(token, names, false));
      }
    }
    return List.copyOf(keys.values());
  }
}
