package dev.docket.internal.bulk;

import static java.util.Objects.requireNonNull;

import dev.docket.bulk.BulkJob;
import dev.docket.error.ErrorCode;
import dev.docket.internal.log.EventMetadata;
import dev.docket.internal.log.writer.Snapshottable;
import org.axonframework.commandhandling.CommandHandler;
import org.axonframework.eventsourcing.EventSourcingHandler;
import org.axonframework.messaging.MetaData;
import org.axonframework.messaging.annotation.SourceId;
import org.axonframework.modelling.command.AggregateCreationPolicy;
import org.axonframework.modelling.command.AggregateIdentifier;
import org.axonframework.modelling.command.AggregateLifecycle;
import org.axonframework.modelling.command.CreationPolicy;
import org.jspecify.annotations.Nullable;

/** The aggregate of one job. */
public final class JobAggregate implements Snapshottable {

  private static final long HEAP_BYTES = 4 << 10;

  @AggregateIdentifier private @Nullable String stream;
  private @Nullable JobState state;

  /** For Axon. */
  JobAggregate() {}

  @Override
  public JobState snapshot() {
    return requireNonNull(state, stream);
  }

  /** Its size does not grow, and it changes too often to be weighed each time. */
  @Override
  public long heapBytes() {
    return HEAP_BYTES;
  }

  @CommandHandler
  @CreationPolicy(AggregateCreationPolicy.CREATE_IF_MISSING)
  JobService.Opened handle(JobCommand.OpenJob command) {
    JobEvent.Started start = command.start();
    if (state == null) {
      stream = command.aggregateId();
      AggregateLifecycle.apply(start);
      return new JobService.Opened(snapshot(), true);
    }
    if (!state.start().fingerprint().equals(start.fingerprint())) {
      throw ErrorCode.IDEMPOTENCY_REUSE.refusal("This idempotency key was used for another job.");
    }
    JobEvent.Ended end = state.end();
    boolean resumes = command.resume() && end != null && end.status() != BulkJob.Status.DONE;
    if (resumes) {
      AggregateLifecycle.apply(new JobEvent.Resumed(start.at(), start.terms()));
    }
    return new JobService.Opened(snapshot(), resumes);
  }

  @CommandHandler
  JobState handle(JobCommand.AdvanceJob command) {
    String recordId = command.recordId();
    AggregateLifecycle.apply(
        command.turn(),
        recordId == null
            ? MetaData.emptyInstance()
            : MetaData.with(EventMetadata.RECORD, recordId));
    return snapshot();
  }

  @CommandHandler
  JobState handle(JobCommand.EndJob command) {
    AggregateLifecycle.apply(command.end());
    return snapshot();
  }

  @EventSourcingHandler
  void on(JobEvent.Started start, @SourceId String stream) {
    this.stream = stream;
    state = JobState.of(start);
  }

  @EventSourcingHandler
  void on(JobEvent event) {
    state = snapshot().after(event);
  }

  @EventSourcingHandler
  void on(JobState snapshot, @SourceId String stream) {
    this.stream = stream;
    state = snapshot;
  }
}
