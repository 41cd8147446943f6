package dev.docket.querying;

import dev.docket.blueprint.Constraints;
import dev.docket.blueprint.EffectiveBlueprint;
import dev.docket.blueprint.Entity;
import dev.docket.blueprint.FieldType;
import dev.docket.blueprint.Projection;
import dev.docket.blueprint.RowFilter;
import dev.docket.deployment.Program;
import dev.docket.error.ErrorCode;
import dev.docket.error.RefusedException;
import dev.docket.identity.Actor;
import dev.docket.identity.Names;
import dev.docket.identity.Roles;
import dev.docket.query.Aggregate;
import dev.docket.query.Grouping;
import dev.docket.query.InvalidQuery;
import dev.docket.query.QueryRequest;
import dev.docket.tables.EntityTable;
import dev.docket.tables.Storage;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Checks a query against its projection and the caller's roles, before any of it becomes SQL. */
final class QueryChecker {
  private static final int MAX_NAME_LENGTH = 256;

  private final QueryRequest request;
  private final Projection projection;
  private final Schema schema;
  private final EntityTable table;
  private final Map<String, Output> exposed = new LinkedHashMap<>();

  private QueryChecker(QueryRequest request, Projection projection, Schema schema) {
    this.request = request;
    this.projection = projection;
    this.schema = schema;
    table = schema.table(request.entity());
    Stream.concat(Stream.of("id", "version"), projection.fields().stream())
        .forEach(name -> exposed.put(name, Output.of(schema.path(table, name))));
  }

  static CheckedQuery check(
      Program program, Schema schema, Actor actor, QueryRequest request, Instant now) {
    Projection projection = projection(program.blueprint(), request);
    boolean auditor = actor.has(Roles.AUDITOR);
    if (!auditor && !actor.isAdmittedBy(projection.roles())) {
      throw new RefusedException(
          ErrorCode.ACCESS_DENIED
              .problem("None of your roles may read " + projection.token() + ".")
              .withToken(projection.token()));
    }
    if (!auditor && request.asOf() != null && !projection.history()) {
      throw new RefusedException(
          ErrorCode.ACCESS_DENIED
              .problem(
                  "asOf needs history: true, which the projection "
                      + projection.token()
                      + " does not have.")
              .withToken(projection.token()));
    }
    var visibility =
        new Visibility(auditor ? null : projection.where(), program.blueprint(), actor, now);
    return new QueryChecker(request, projection, schema).check(actor.tenant(), visibility);
  }

  private static Projection projection(EffectiveBlueprint blueprint, QueryRequest request) {
    Entity entity = blueprint.entities().get(request.entity());
    if (entity == null) {
      throw InvalidQuery.because(
          "There is no entity " + InvalidQuery.quote(request.entity()) + ".");
    }
    Projection projection = entity.projections().get(request.projection());
    if (projection == null) {
      throw InvalidQuery.because(
          entity.name() + " has no projection " + InvalidQuery.quote(request.projection()) + ".");
    }
    return projection;
  }

  private CheckedQuery check(String tenant, Visibility visibility) {
    Grouping group = request.group();
    Criterion criterion = criterion();
    Map<String, Output> offered = group == null ? exposed : grouped(group);
    List<Output> shown = shown(offered);
    List<SortKey> keys = group == null ? rowKeys() : groupKeys(group, offered);
    Optional<String> orderIndex = group == null ? table.indexOn(order()) : Optional.empty();
    var cursors = new Cursors(tenant, request, keys);
    String after = request.page().after();
    return new CheckedQuery(
        tenant,
        schema,
        table,
        visibility,
        criterion,
        group == null ? List.of() : List.copyOf(offered.values()),
        shown,
        keys,
        orderIndex.isPresent() || (group == null && order().isEmpty()),
        orderIndex,
        cursors,
        after == null ? null : cursors.read(after),
        request.page().limit());
  }

  private Criterion criterion() {
    List<Criterion> parts = new ArrayList<>();
    if (request.filter() != null) {
      parts.add(new FilterChecker(this::field).check(request.filter()));
    }
    if (request.search() != null && !request.search().isEmpty()) {
      parts.add(search(request.search()));
    }
    return new Criterion.All(parts);
  }

  private Criterion search(String text) {
    if (projection.search().isEmpty()) {
      throw InvalidQuery.because(
          "The projection " + projection.token() + " has no fields to search.");
    }
    if (!Constraints.isStorable(text)) {
      throw InvalidQuery.because("search must not hold U+0000 or half a surrogate pair.");
    }
    return new Criterion.Any(
        projection.search().stream()
            .map(name -> schema.path(table, name))
            // In the past, a field may have had a type that cannot be searched.
            .filter(path -> path.attribute().isText() || path.type() instanceof FieldType.Whole)
            .<Criterion>map(path -> new Criterion.Related(path, RowFilter.Relation.CONTAINS, text))
            .toList());
  }

  private Map<String, Output> grouped(Grouping group) {
    Map<String, Output> outputs = new LinkedHashMap<>();
    Stream.concat(
            group.by().stream().map(name -> Output.of(field(name))),
            group.aggregates().stream().map(this::figure))
        .forEach(
            output -> {
              if (outputs.put(output.name(), output) != null) {
                throw InvalidQuery.about(output.name(), "names two columns of the group.");
              }
            });
    if (outputs.isEmpty()) {
      throw InvalidQuery.because("group needs a field in by, or an aggregate.");
    }
    return outputs;
  }

  private Output figure(Aggregate aggregate) {
    Aggregate.Kind kind = aggregate.kind();
    if (!Names.isValid(aggregate.as(), MAX_NAME_LENGTH)) {
      throw InvalidQuery.because("An aggregate's name " + Names.rule(MAX_NAME_LENGTH) + ".");
    }
    if (aggregate.field() == null) {
      if (kind != Aggregate.Kind.COUNT) {
        throw InvalidQuery.about(
            aggregate.as(), "needs a field to take the " + kind.wireName() + " of.");
      }
      return new Output(aggregate.as(), null, kind);
    }
    Path path = field(aggregate.field());
    Storage storage = path.attribute().storage();
    boolean suits =
        switch (kind) {
          case COUNT -> true;
          case SUM, AVG -> storage == Storage.INTEGER || storage == Storage.DECIMAL;
          case MIN, MAX -> storage != Storage.BOOLEAN;
        };
    if (!suits) {
      throw InvalidQuery.about(
          path.name(),
          "is of type " + path.type().typeName() + ", which has no " + kind.wireName() + ".");
    }
    return new Output(aggregate.as(), path, kind);
  }

  private List<Output> shown(Map<String, Output> offered) {
    if (request.select().isEmpty()) {
      return List.copyOf(offered.values());
    }
    Stream<String> always = request.group() == null ? Stream.of("id", "version") : Stream.empty();
    return Stream.concat(always, request.select().stream())
        .distinct()
        .map(name -> output(offered, name))
        .toList();
  }

  private List<Projection.Order> order() {
    return request.sort().isEmpty() && request.group() == null
        ? projection.sort()
        : request.sort().stream()
            .map(key -> new Projection.Order(key.field(), key.descending()))
            .toList();
  }

  private List<SortKey> sortKeys(Map<String, Output> offered) {
    List<SortKey> keys = new ArrayList<>();
    order()
        .forEach(
            key -> keys.add(new SortKey(output(offered, key.field()), key.descending(), false)));
    return keys;
  }

  private List<SortKey> rowKeys() {
    List<SortKey> keys = sortKeys(exposed);
    keys.add(new SortKey(output(exposed, "id"), false, true));
    return keys;
  }

  private List<SortKey> groupKeys(Grouping group, Map<String, Output> offered) {
    List<SortKey> keys = sortKeys(offered);
    List<Output> by = group.by().stream().map(name -> output(offered, name)).toList();
    by.forEach(output -> keys.add(new SortKey(output, false, false)));
    by.stream()
        .filter(output -> output.source().attribute().isText())
        .forEach(output -> keys.add(new SortKey(output, false, true)));
    return keys;
  }

  private Path field(String name) {
    Output output = exposed.get(name);
    if (output == null) {
      // The same words whether or not the entity has such a field.
      throw InvalidQuery.about(
          name, "is not a field of the projection " + projection.token() + ".");
    }
    return output.source();
  }

  private Output output(Map<String, Output> offered, String name) {
    if (request.group() == null) {
      return Output.of(field(name));
    }
    Output output = offered.get(name);
    if (output == null) {
      throw InvalidQuery.about(name, "is neither in the group's by nor one of its aggregates.");
    }
    return output;
  }
}
