package dev.docket.internal.bulk;

import dev.docket.bulk.BulkJob;
import dev.docket.bulk.BulkResult;
import dev.docket.error.Problem;
import dev.docket.identity.Actor;
import dev.docket.internal.log.StoredAs;
import java.time.Instant;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The events of one job. None holds a value of the job's filter or payload. */
public sealed interface JobEvent {

  Set<Class<?>> TYPES = Set.of(Started.class, Advanced.class, Ended.class, Resumed.class);

  /**
   * The schedule that a job runs.
   *
   * @param key see {@link ScheduleKeys}
   * @param name {@code module.name} at the start
   * @param at the {@code now} of its expressions
   */
  record Firing(String key, String name, Instant at) {}

  /**
   * Under what a job sends its requests.
   *
   * @param generation the program whose names its action and input have
   * @param input the digest under which a caller's filter and payload are kept while the job runs
   * @param traceparent that of the request that started or resumed it
   */
  record Terms(
      Actor actor,
      long generation,
      String action,
      @Nullable String input,
      @Nullable String traceparent) {}

  /**
   * Begins a job.
   *
   * @param by the id of the caller, or {@code docket:system} for a firing
   * @param upTo instances created after this position are not selected
   * @param fingerprint tells a retry from another request with the same idempotency key
   */
  @StoredAs("job.started")
  record Started(
      Instant at,
      String by,
      Terms terms,
      @Nullable Firing firing,
      long upTo,
      long total,
      String fingerprint)
      implements JobEvent {}

  /**
   * One instance has had its turn. The event's metadata names its record, if a request was sent.
   *
   * @param error why no request could be made
   */
  @StoredAs("job.advanced")
  record Advanced(String id, BulkResult.Status status, @Nullable Problem error)
      implements JobEvent {}

  /** Ends a job. {@code by} is the caller that cancelled it. */
  @StoredAs("job.ended")
  record Ended(Instant at, BulkJob.Status status, @Nullable String by, @Nullable Problem error)
      implements JobEvent {}

  /** A job that was cancelled or had failed goes on after its last instance. */
  @StoredAs("job.resumed")
  record Resumed(Instant at, Terms terms) implements JobEvent {}
}
