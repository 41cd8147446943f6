package dev.docket.bulk;

import dev.docket.api.Query;
import dev.docket.identity.Actor;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A job's results so far, in the order in which it took the instances. For those who may see the
 * job.
 *
 * @param after the {@link Page#next} of the page before
 */
public record ListBulkResults(
    Actor actor, String jobId, boolean refusedOnly, @Nullable Long after, int limit)
    implements Query<ListBulkResults.Page> {

  /** {@code next} is null on the last page so far. */
  public record Page(List<BulkResult> results, @Nullable Long next) {}
}
