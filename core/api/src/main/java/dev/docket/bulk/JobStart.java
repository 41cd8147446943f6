package dev.docket.bulk;

import dev.docket.api.Command;
import org.jspecify.annotations.Nullable;

/** A command that starts a job. */
public sealed interface JobStart extends Command<BulkJob> permits StartBulkJob, RunSchedule {
  /** The W3C trace that the job's records continue. A malformed one is dropped. */
  @Nullable String traceparent();

  JobStart withTraceparent(@Nullable String traceparent);
}
