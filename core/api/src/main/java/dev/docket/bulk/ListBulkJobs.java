package dev.docket.bulk;

import dev.docket.api.Query;
import dev.docket.identity.Actor;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The tenant's jobs, newest first. Operators and auditors see all, and other callers their own.
 *
 * @param schedule keeps only the jobs of this schedule
 * @param before the {@link Page#next} of the page before
 */
public record ListBulkJobs(Actor actor, @Nullable String schedule, @Nullable Long before, int limit)
    implements Query<ListBulkJobs.Page> {

  /** {@code next} is null on the last page. */
  public record Page(List<BulkJob> jobs, @Nullable Long next) {}
}
