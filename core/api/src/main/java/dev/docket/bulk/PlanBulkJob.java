package dev.docket.bulk;

import dev.docket.api.Query;
import dev.docket.error.Problem;
import dev.docket.identity.Actor;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A dry run of a job, for a page of its instances. Each is decided against the present state, as if
 * it were the first.
 *
 * @param after the {@link Page#next} of the page before
 */
public record PlanBulkJob(Actor actor, BulkRequest request, @Nullable String after, int limit)
    implements Query<PlanBulkJob.Page> {

  /** {@code total} counts the instances of all pages, and {@code next} is null on the last. */
  public record Page(long total, List<Result> results, @Nullable String next) {}

  /** Whether the action would commit on one instance. */
  public record Result(String id, boolean ok, @Nullable Problem error) {}
}
