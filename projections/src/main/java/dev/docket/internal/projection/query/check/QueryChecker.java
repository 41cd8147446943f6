package dev.docket.internal.projection.query.check;

import dev.docket.error.ErrorCode;
import dev.docket.error.RefusedException;
import dev.docket.identity.Actor;
import dev.docket.identity.Roles;
import dev.docket.internal.blueprint.model.EffectiveBlueprint;
import dev.docket.internal.blueprint.model.Entity;
import dev.docket.internal.blueprint.model.FieldConstraints;
import dev.docket.internal.blueprint.model.FieldType;
import dev.docket.internal.blueprint.model.Projection;
import dev.docket.internal.blueprint.model.RowFilter;
import dev.docket.internal.deployment.Program;
import dev.docket.internal.projection.table.ColumnType;
import dev.docket.internal.projection.table.EntityTable;
import dev.docket.internal.support.NameRules;
import dev.docket.internal.support.QueryRefusals;
import dev.docket.query.Aggregate;
import dev.docket.query.Grouping;
import dev.docket.query.QueryRequest;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Checks a query against its projection and the caller's roles, before any of it becomes SQL. */
public final class QueryChecker {
  private static final int MAX_NAME_LENGTH = 256;

  private final QueryRequest request;
  private final Projection projection;
  private final QuerySchema schema;
  private final EntityTable table;
  private final Map<String, OutputColumn> exposed = new LinkedHashMap<>();

  private QueryChecker(QueryRequest request, Projection projection, QuerySchema schema) {
    this.request = request;
    this.projection = projection;
    this.schema = schema;
    table = schema.table(request.entity());
    Stream.concat(Stream.of("id", "version"), projection.fields().stream())
        .forEach(name -> exposed.put(name, OutputColumn.of(schema.path(table, name))));
  }

  public static CheckedQuery check(
      Program program, QuerySchema schema, Actor actor, QueryRequest request, Instant now) {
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
        new RowVisibility(auditor ? null : projection.where(), program.blueprint(), actor, now);
    return new QueryChecker(request, projection, schema).check(actor.tenant(), visibility);
  }

  private static Projection projection(EffectiveBlueprint blueprint, QueryRequest request) {
    Entity entity = blueprint.entities().get(request.entity());
    if (entity == null) {
      throw QueryRefusals.invalid(
          "There is no entity " + QueryRefusals.quote(request.entity()) + ".");
    }
    Projection projection = entity.projections().get(request.projection());
    if (projection == null) {
      throw QueryRefusals.invalid(
          entity.name() + " has no projection " + QueryRefusals.quote(request.projection()) + ".");
    }
    return projection;
  }

  private CheckedQuery check(String tenant, RowVisibility visibility) {
    Grouping group = request.group();
    Criterion criterion = criterion();
    Map<String, OutputColumn> offered = group == null ? exposed : grouped(group);
    List<OutputColumn> shown = shown(offered);
    List<SortKey> keys = group == null ? rowKeys() : groupKeys(group, offered);
    Optional<String> orderIndex = group == null ? table.indexOn(order()) : Optional.empty();
    var cursors = new CursorCodec(tenant, request, keys);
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
      throw QueryRefusals.invalid(
          "The projection " + projection.token() + " has no fields to search.");
    }
    if (!FieldConstraints.isStorable(text)) {
      throw QueryRefusals.invalid("search must not hold U+0000 or half a surrogate pair.");
    }
    return new Criterion.Any(
        projection.search().stream()
            .map(name -> schema.path(table, name))
            // In the past, a field may have had a type that cannot be searched.
            .filter(path -> path.columns().isText() || path.type() instanceof FieldType.Whole)
            .<Criterion>map(path -> new Criterion.Compare(path, RowFilter.Relation.CONTAINS, text))
            .toList());
  }

  private Map<String, OutputColumn> grouped(Grouping group) {
    Map<String, OutputColumn> outputs = new LinkedHashMap<>();
    Stream.concat(
            group.by().stream().map(name -> OutputColumn.of(field(name))),
            group.aggregates().stream().map(this::aggregate))
        .forEach(
            output -> {
              if (outputs.put(output.name(), output) != null) {
                throw QueryRefusals.invalidField(output.name(), "names two columns of the group.");
              }
            });
    if (outputs.isEmpty()) {
      throw QueryRefusals.invalid("group needs a field in by, or an aggregate.");
    }
    return outputs;
  }

  private OutputColumn aggregate(Aggregate aggregate) {
    Aggregate.Kind kind = aggregate.kind();
    if (!NameRules.isValid(aggregate.as(), MAX_NAME_LENGTH)) {
      throw QueryRefusals.invalid("An aggregate's name " + NameRules.rule(MAX_NAME_LENGTH) + ".");
    }
    if (aggregate.field() == null) {
      if (kind != Aggregate.Kind.COUNT) {
        throw QueryRefusals.invalidField(
            aggregate.as(), "needs a field to take the " + kind.wireName() + " of.");
      }
      return new OutputColumn(aggregate.as(), null, kind);
    }
    FieldRoute path = field(aggregate.field());
    ColumnType storage = path.columns().columnType();
    boolean suits =
        switch (kind) {
          case COUNT -> true;
          case SUM, AVG -> storage == ColumnType.INTEGER || storage == ColumnType.DECIMAL;
          case MIN, MAX -> storage != ColumnType.BOOLEAN;
        };
    if (!suits) {
      throw QueryRefusals.invalidField(
          path.name(),
          "is of type " + path.type().typeName() + ", which has no " + kind.wireName() + ".");
    }
    return new OutputColumn(aggregate.as(), path, kind);
  }

  private List<OutputColumn> shown(Map<String, OutputColumn> offered) {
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

  private List<SortKey> sortKeys(Map<String, OutputColumn> offered) {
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

  private List<SortKey> groupKeys(Grouping group, Map<String, OutputColumn> offered) {
    List<SortKey> keys = sortKeys(offered);
    List<OutputColumn> by = group.by().stream().map(name -> output(offered, name)).toList();
    by.forEach(output -> keys.add(new SortKey(output, false, false)));
    by.stream()
        .filter(output -> output.source().columns().isText())
        .forEach(output -> keys.add(new SortKey(output, false, true)));
    return keys;
  }

  private FieldRoute field(String name) {
    OutputColumn output = exposed.get(name);
    if (output == null) {
      // The same words whether or not the entity has such a field.
      throw QueryRefusals.invalidField(
          name, "is not a field of the projection " + projection.token() + ".");
    }
    return output.source();
  }

  private OutputColumn output(Map<String, OutputColumn> offered, String name) {
    if (request.group() == null) {
      return OutputColumn.of(field(name));
    }
    OutputColumn output = offered.get(name);
    if (output == null) {
      throw QueryRefusals.invalidField(
          name, "is neither in the group's by nor one of its aggregates.");
    }
    return output;
  }
}
