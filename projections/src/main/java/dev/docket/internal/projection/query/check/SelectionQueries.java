package dev.docket.internal.projection.query.check;

import static java.util.Objects.requireNonNull;

import dev.docket.identity.Actor;
import dev.docket.internal.blueprint.model.EffectiveBlueprint;
import dev.docket.internal.blueprint.model.Projection;
import dev.docket.internal.blueprint.model.Schedule;
import dev.docket.internal.deployment.Program;
import dev.docket.internal.request.QueryRefusals;
import dev.docket.query.QueryRequest;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Makes the queries by which a job selects instances. They give ids and versions, in order of id.
 */
public final class SelectionQueries {

  private SelectionQueries() {}

  /** Refuses as the same query would be refused, and for a projection that shows no rows. */
  public static CheckedQuery ofCaller(
      Program program, Actor actor, QueryRequest request, Instant now) {
    var allowed =
        AuthorizedProjection.of(program.blueprint(), QuerySchema.of(program), actor, request, now);
    Projection declared = allowed.declaration();
    if (declared.report() != null) {
      throw QueryRefusals.invalid(
          "The projection %s shows groups, so it cannot select instances."
              .formatted(declared.token()));
    }
    return QueryChecker.check(
        new AuthorizedProjection(
            allowed.caller(),
            declared.unsorted(),
            allowed.schema(),
            allowed.table(),
            allowed.visibility()),
        request.selecting("id"));
  }

  public static CheckedQuery ofSchedule(
      Program program, Schedule schedule, String tenant, Instant firedAt) {
    EffectiveBlueprint blueprint = program.blueprint();
    String entity = requireNonNull(blueprint.actions().get(schedule.call().action())).entity();
    Actor system = Actor.system(tenant);
    QuerySchema schema = QuerySchema.of(program);
    return QueryChecker.check(
        new AuthorizedProjection(
            new AuthorizedProjection.Caller(blueprint, system, firedAt, false),
            schedule.selection(),
            schema,
            schema.table(entity),
            new RowVisibility(schedule.selection().where(), blueprint, system, firedAt)),
        QueryRequest.of(entity, schedule.name()));
  }

  /** The rows after an id, of those that were created up to a position. */
  public static CheckedQuery page(
      CheckedQuery all, @Nullable String afterId, long upTo, int limit) {
    return new CheckedQuery(
        all.request().limit(limit),
        all.projection(),
        new Criterion.All(List.of(all.criterion(), new Criterion.CreatedUpTo(upTo))),
        all.grouped(),
        all.agedOn(),
        all.having(),
        all.shown(),
        all.includes(),
        all.sources(),
        all.keys(),
        all.indexed(),
        all.orderIndex(),
        all.cursorCodec(),
        afterId == null ? null : List.of(Optional.of(afterId)));
  }
}
