package dev.docket.maintenance;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.docket.error.Problem;
import dev.docket.proof.Verification;
import org.jspecify.annotations.Nullable;

/**
 * A long-running task over the log.
 *
 * @param kind {@code rebuild}, {@code remove} or {@code verify}
 * @param position how far it has come, out of {@code head}
 * @param verification what a finished verification found
 */
public record Job(
    String jobId,
    String kind,
    State state,
    long position,
    long head,
    @Nullable Verification verification,
    @Nullable Problem error) {

  /** A verification that has findings is done, not failed. */
  public enum State {
    @JsonProperty("running")
    RUNNING,
    @JsonProperty("done")
    DONE,
    @JsonProperty("failed")
    FAILED
  }

  public Job at(long reached, long of) {
    return new Job(jobId, kind, state, reached, of, verification, error);
  }

  public Job done(@Nullable Verification found) {
    return new Job(jobId, kind, State.DONE, head, head, found, null);
  }

  public Job failed(Problem problem) {
    return new Job(jobId, kind, State.FAILED, position, head, null, problem);
  }
}
