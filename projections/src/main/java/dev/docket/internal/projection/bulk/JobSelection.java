package dev.docket.internal.projection.bulk;

import static java.util.Objects.requireNonNull;

import dev.docket.error.ErrorCode;
import dev.docket.identity.Actor;
import dev.docket.internal.blueprint.model.Schedule;
import dev.docket.internal.projection.engine.ReadSnapshot;
import dev.docket.internal.projection.instance.InstanceReadModel;
import dev.docket.internal.projection.query.check.CheckedQuery;
import dev.docket.internal.projection.query.check.SelectionQueries;
import dev.docket.internal.projection.query.sql.RowSource;
import dev.docket.internal.projection.query.sql.SqlQuery;
import dev.docket.query.QueryLimits;
import dev.docket.query.QueryRequest;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The instances that a job takes, in order of id, as one snapshot has them. */
public record JobSelection(ReadSnapshot snapshot, CheckedQuery query) {

  /** An instance, at the version that was found to match. */
  public record Match(String id, long version) {}

  /** Some consecutive matches, and whether any follows. */
  public record Matches(List<Match> matches, boolean more) {}

  /** Refuses unless the caller may send this query. */
  public static JobSelection ofCaller(
      ReadSnapshot snapshot, Actor actor, QueryRequest request, Instant now) {
    requireUpgraded(snapshot);
    QueryLimits.check(request);
    return new JobSelection(
        snapshot, SelectionQueries.ofCaller(snapshot.program(), actor, request, now));
  }

  public static JobSelection ofSchedule(
      ReadSnapshot snapshot, Schedule schedule, String tenant, Instant firedAt) {
    requireUpgraded(snapshot);
    return new JobSelection(
        snapshot, SelectionQueries.ofSchedule(snapshot.program(), schedule, tenant, firedAt));
  }

  public long count() {
    return statement(query).count();
  }

  /** Whether a change to an instance can take it out of the selection. */
  public boolean isFiltered() {
    return !query.isUnfiltered();
  }

  /** Leaves out the instances that were created after the position {@code upTo}. */
  public Matches after(@Nullable String id, long upTo, int limit) {
    SqlQuery.FetchedPage page =
        statement(SelectionQueries.page(query, id, upTo, limit)).fetchPage();
    return new Matches(
        page.rows().stream()
            .map(
                row ->
                    new Match(
                        requireNonNull(row.text("id")), requireNonNull(row.integer("version"))))
            .toList(),
        page.next() != null);
  }

  private SqlQuery statement(CheckedQuery checked) {
    return new SqlQuery(snapshot.sql(), RowSource.current(snapshot), checked);
  }

  private static void requireUpgraded(ReadSnapshot snapshot) {
    if (snapshot.catalog().isFormat1(InstanceReadModel.MODEL)) {
      throw ErrorCode.OVERLOADED.refusal(
          "Jobs wait until the tables of format 1 have been upgraded. Try again.");
    }
  }
}
