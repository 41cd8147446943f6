package dev.docket.internal.projection.query.check;

import dev.docket.error.ErrorCode;
import dev.docket.error.RefusedException;
import dev.docket.identity.Actor;
import dev.docket.identity.Roles;
import dev.docket.internal.blueprint.model.CollectionField;
import dev.docket.internal.blueprint.model.EffectiveBlueprint;
import dev.docket.internal.blueprint.model.Entity;
import dev.docket.internal.blueprint.model.Projection;
import dev.docket.internal.projection.table.EntityTable;
import dev.docket.internal.request.QueryRefusals;
import dev.docket.query.QueryRequest;
import java.time.Instant;
import java.util.stream.Stream;

/**
 * A projection that one caller may read: the fields that it exposes, and the rows that it lets that
 * caller see. Every read of a projection starts from one of these.
 */
public record AuthorizedProjection(
    Caller caller,
    Projection declaration,
    QuerySchema schema,
    EntityTable table,
    RowVisibility visibility) {

  /** Who reads, when, and under which program. */
  public record Caller(EffectiveBlueprint program, Actor actor, Instant now, boolean readsPast) {}

  /** Refuses unless the projection exists and the actor may read it at the time asked for. */
  public static AuthorizedProjection of(
      EffectiveBlueprint program,
      QuerySchema schema,
      Actor actor,
      QueryRequest request,
      Instant now) {
    var caller = new Caller(program, actor, now, request.asOf() != null);
    return of(caller, schema, request.entity(), request.projection());
  }

  private static AuthorizedProjection of(
      Caller caller, QuerySchema schema, String entity, String name) {
    Projection projection = find(caller.program(), entity, name);
    Actor actor = caller.actor();
    boolean auditor = actor.has(Roles.AUDITOR);
    if (!auditor && !actor.isAdmittedBy(projection.roles())) {
      throw denied(projection, "None of your roles may read %s.");
    }
    if (!auditor && caller.readsPast() && !projection.history()) {
      throw denied(projection, "asOf needs history: true, which the projection %s does not have.");
    }
    var visibility =
        new RowVisibility(
            auditor ? null : projection.where(), caller.program(), actor, caller.now());
    return new AuthorizedProjection(caller, projection, schema, schema.table(entity), visibility);
  }

  public String tenant() {
    return caller.actor().tenant();
  }

  /** {@code module.entity.projection} */
  public String fullName() {
    return table.entity().name() + "." + declaration.name();
  }

  /** The same rows in another schema's tables. */
  public AuthorizedProjection in(QuerySchema other) {
    return new AuthorizedProjection(
        caller, declaration, other, other.table(table.entity().name()), visibility);
  }

  /** Refuses unless the caller could read the same members, and their ref, by a query of theirs. */
  MemberAccess members(String name, String projection) {
    CollectionField collection = table.entity().collections().get(name);
    if (collection == null) {
      throw QueryRefusals.invalidField(
          name, "is not a collection of " + table.entity().name() + ".");
    }
    AuthorizedProjection members = of(caller, schema, collection.of(), projection);
    if (members.exposedNames().noneMatch(collection.by()::equals)) {
      throw QueryRefusals.invalidField(
          name,
          "cannot be read through %s, which does not show rows with the ref '%s'."
              .formatted(members.declaration().token(), collection.by()));
    }
    for (String tested : collection.tested()) {
      if (members.exposedNames().noneMatch(tested::equals)) {
        throw QueryRefusals.invalidField(
            name,
            "cannot be read through %s, which does not show all the fields that its where tests."
                .formatted(members.declaration().token()));
      }
    }
    return new MemberAccess(collection, members);
  }

  /** Resolves a path that the program itself names. It need not be exposed. */
  public FieldRoute route(String path) {
    return schema.route(table, path);
  }

  /** Resolves a name that the caller gave. A hidden field is refused exactly as an unknown one. */
  FieldRoute exposedField(String name) {
    if (exposedNames().noneMatch(name::equals)) {
      throw QueryRefusals.invalidField(
          name, "is not a field of the projection " + declaration.token() + ".");
    }
    return route(name);
  }

  Stream<String> exposedNames() {
    return declaration.report() != null
        ? Stream.empty()
        : Stream.concat(Stream.of("id", "version"), declaration.fields().stream());
  }

  private static Projection find(EffectiveBlueprint program, String entityName, String name) {
    Entity entity = program.entities().get(entityName);
    if (entity == null) {
      throw QueryRefusals.invalid("There is no entity " + QueryRefusals.quote(entityName) + ".");
    }
    Projection projection = entity.projections().get(name);
    if (projection == null) {
      throw QueryRefusals.invalid(
          entity.name() + " has no projection " + QueryRefusals.quote(name) + ".");
    }
    return projection;
  }

  private static RefusedException denied(Projection projection, String message) {
    String token = projection.token();
    return new RefusedException(
        ErrorCode.ACCESS_DENIED.problem(message.formatted(token)).withToken(token));
  }
}
