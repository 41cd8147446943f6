package dev.docket.internal.bulk;

import dev.docket.bulk.BulkJob;
import dev.docket.bulk.BulkResult;
import dev.docket.identity.Actor;
import dev.docket.identity.Roles;
import dev.docket.internal.log.StoredAs;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A job after some of its events. The aggregate and the read model both hold this.
 *
 * @param cursor the id of the last instance that has had its turn. Instances are taken in order of
 *     id
 * @param end null while it runs
 */
@StoredAs("job.snapshot")
public record JobState(
    JobEvent.Started start,
    JobEvent.Terms terms,
    @Nullable String cursor,
    long committed,
    long refused,
    long skipped,
    JobEvent.@Nullable Ended end) {

  public static JobState of(JobEvent.Started start) {
    return new JobState(start, start.terms(), null, 0, 0, 0, null);
  }

  public JobState after(JobEvent event) {
    if (event instanceof JobEvent.Advanced turn) {
      return new JobState(
          start,
          terms,
          turn.id(),
          committed + (turn.status() == BulkResult.Status.COMMITTED ? 1 : 0),
          refused + (turn.status() == BulkResult.Status.REFUSED ? 1 : 0),
          skipped + (turn.status() == BulkResult.Status.SKIPPED ? 1 : 0),
          end);
    }
    return event instanceof JobEvent.Resumed resumed
        ? new JobState(start, resumed.terms(), cursor, committed, refused, skipped, null)
        : new JobState(start, terms, cursor, committed, refused, skipped, (JobEvent.Ended) event);
  }

  public boolean running() {
    return end == null;
  }

  /** Whether it runs, and nothing has happened to it since it had this cursor and these terms. */
  boolean standsAt(@Nullable String expectedCursor, JobEvent.Terms expectedTerms) {
    return running() && Objects.equals(cursor, expectedCursor) && terms.equals(expectedTerms);
  }

  public boolean mayBeSeenBy(Actor actor) {
    return seesAll(actor) || actor.id().equals(start.by());
  }

  /** Whether a caller sees the jobs that others started. */
  public static boolean seesAll(Actor actor) {
    return actor.has(Roles.OPERATOR) || actor.has(Roles.AUDITOR);
  }

  public BulkJob summary(String jobId, boolean deduped) {
    JobEvent.Firing firing = start.firing();
    return new BulkJob(
        jobId,
        end == null ? BulkJob.Status.RUNNING : end.status(),
        terms.action(),
        firing == null ? null : firing.name(),
        firing == null ? null : firing.at(),
        start.by(),
        start.at(),
        end == null ? null : end.at(),
        start.total(),
        committed,
        refused,
        skipped,
        end == null ? null : end.by(),
        end == null ? null : end.error(),
        deduped);
  }
}
