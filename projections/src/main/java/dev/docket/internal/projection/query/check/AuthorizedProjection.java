package dev.docket.internal.projection.query.check;

import dev.docket.error.ErrorCode;
import dev.docket.error.RefusedException;
import dev.docket.identity.Actor;
import dev.docket.identity.Roles;
import dev.docket.internal.blueprint.model.EffectiveBlueprint;
import dev.docket.internal.blueprint.model.Entity;
import dev.docket.internal.blueprint.model.Projection;
import dev.docket.internal.projection.table.EntityTable;
import dev.docket.internal.support.QueryRefusals;
import dev.docket.query.QueryRequest;
import java.time.Instant;
import java.util.stream.Stream;

/**
 * A projection that one caller may read: the fields that it exposes, and the rows that it lets that
 * caller see. Every read of a projection starts from one of these.
 */
public record AuthorizedProjection(
    String tenant,
    Projection declaration,
    QuerySchema schema,
    EntityTable table,
    RowVisibility visibility) {

  /** Refuses unless the projection exists and the actor may read it at the time asked for. */
  public static AuthorizedProjection of(
      EffectiveBlueprint program,
      QuerySchema schema,
      Actor actor,
      QueryRequest request,
      Instant now) {
    Projection projection = find(program, request);
    boolean auditor = actor.has(Roles.AUDITOR);
    if (!auditor && !actor.isAdmittedBy(projection.roles())) {
      throw denied(projection, "None of your roles may read %s.");
    }
    if (!auditor && request.asOf() != null && !projection.history()) {
      throw denied(projection, "asOf needs history: true, which the projection %s does not have.");
    }
    var visibility = new RowVisibility(auditor ? null : projection.where(), program, actor, now);
    return new AuthorizedProjection(
        actor.tenant(), projection, schema, schema.table(request.entity()), visibility);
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
    return Stream.concat(Stream.of("id", "version"), declaration.fields().stream());
  }

  private static Projection find(EffectiveBlueprint program, QueryRequest request) {
    Entity entity = program.entities().get(request.entity());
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

  private static RefusedException denied(Projection projection, String message) {
    String token = projection.token();
    return new RefusedException(
        ErrorCode.ACCESS_DENIED.problem(message.formatted(token)).withToken(token));
  }
}
