package dev.docket.internal.bulk;

import dev.docket.internal.log.StreamId;
import dev.docket.internal.log.writer.AggregateCommand;
import org.jspecify.annotations.Nullable;

/** The commands of the {@link JobAggregate} aggregate. */
sealed interface JobCommand<R> extends AggregateCommand<R> {

  JobKey job();

  @Override
  default StreamId stream() {
    return job().stream();
  }

  /**
   * Starts the job, unless it exists. If it does and {@code resume} is set, it goes on if it can.
   */
  record OpenJob(JobKey job, JobEvent.Started start, boolean resume)
      implements JobCommand<JobService.Opened> {}

  /** Ends an instance's turn, in the unit of work of its record if it has one. */
  record AdvanceJob(JobKey job, JobEvent.Advanced turn, @Nullable String recordId)
      implements JobCommand<JobState> {}

  /** Ends a job that is running. */
  record EndJob(JobKey job, JobEvent.Ended end) implements JobCommand<JobState> {}
}
