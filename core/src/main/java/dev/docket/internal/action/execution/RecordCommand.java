package dev.docket.internal.action.execution;

import dev.docket.internal.action.record.Attempt;
import dev.docket.internal.action.record.StoredRecord;
import dev.docket.internal.log.StreamId;
import dev.docket.internal.log.writer.AggregateCommand;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The commands of the {@link Action} aggregate. */
sealed interface RecordCommand<R> extends AggregateCommand<R> {
  String recordId();

  @Override
  default boolean maySpeculate() {
    return true;
  }

  /**
   * Decides a request as a new record.
   *
   * @param sendingEffect the id of the effect that sent the request, if one did
   */
  record ExecuteRequest(
      String recordId,
      PreparedRequest request,
      Instant at,
      @Nullable String sendingEffect,
      ActionExecutor.@Nullable Observer observer)
      implements RecordCommand<AttemptResult> {
    @Override
    public StreamId stream() {
      return StoredRecord.stream(request.actor().tenant(), recordId);
    }
  }

  /** Decides the commands of a partial record that have not committed yet. */
  record ResumeRequest(String recordId, PreparedRequest request, Instant at)
      implements RecordCommand<AttemptResult> {
    @Override
    public StreamId stream() {
      return StoredRecord.stream(request.actor().tenant(), recordId);
    }
  }

  /** Stores a refusal that a dry run has already decided, as a new record. */
  record RecordDryRun(String recordId, Attempt refused) implements RecordCommand<String> {
    @Override
    public StreamId stream() {
      return StoredRecord.stream(refused.seed().actor().tenant(), recordId);
    }
  }

  /**
   * What the caller's answer is built from.
   *
   * @param attempt in full, even if only its outline was stored
   * @param effectStatuses of the effects that the attempt planned, by id
   */
  record AttemptResult(Attempt attempt, Map<String, String> effectStatuses, boolean erases) {}
}
