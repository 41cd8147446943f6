package dev.docket.bulk;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.docket.error.Problem;
import java.time.Instant;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * How a job stands. A job sends one action to each instance that it selects, as a request of its
 * own.
 *
 * @param schedule the schedule that it runs, as {@code module.name}, if it runs one
 * @param firedAt the {@code now} of that schedule's {@code where} and payload
 * @param actor the id of the caller that started it, or {@code docket:system} for a firing
 * @param total how many instances it selected at its start. Some may cease to match before their
 *     turn
 * @param error why it failed
 * @param deduped whether an earlier request with the same idempotency key started it
 */
public record BulkJob(
    String jobId,
    Status status,
    String action,
    @Nullable String schedule,
    @Nullable Instant firedAt,
    String actor,
    Instant startedAt,
    @Nullable Instant endedAt,
    long total,
    long committed,
    long refused,
    long skipped,
    @Nullable String cancelledBy,
    @Nullable Problem error,
    boolean deduped) {

  /** A job that has been through all its instances is done, however many refused. */
  public enum Status {
    RUNNING,
    DONE,
    CANCELLED,
    FAILED;

    @JsonValue
    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }
}
