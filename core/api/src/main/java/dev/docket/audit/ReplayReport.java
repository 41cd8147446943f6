package dev.docket.audit;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.docket.value.AnyValue;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The result of a replay. A resumed record counts once, and diverges if any of its attempts does.
 *
 * @param position the end of the log when the replay began
 * @param diverged the oldest {@link #MAX_LISTED} of the {@code divergedCount}
 * @param erased those of the {@code replayed} that read or wrote a value that has been erased, and
 *     so are neither identical nor diverged
 * @param skipped records that hold no decision to make again: faults, time-outs and abridged
 *     refusals
 * @param rules all the diverged records, by what is responsible, the largest group first
 * @param admissions only in a full replay by the records' own programs
 */
public record ReplayReport(
    long position,
    long replayed,
    long identical,
    long divergedCount,
    long erased,
    long skipped,
    List<Divergence> diverged,
    List<Rule> rules,
    @Nullable Admissions admissions) {
  public static final int MAX_LISTED = 1_000;

  /** Whether everything came out as it was recorded. */
  public boolean agrees() {
    return divergedCount == 0 && (admissions == null || admissions.divergedCount() == 0);
  }

  /**
   * A record that comes out differently.
   *
   * @param action the first that its attempt decided
   * @param rule the token of the check that refuses or no longer does, or else the action at work
   * @param aspect the first part that differs: {@code outcome}, {@code changes}, {@code results},
   *     {@code events}, {@code effects}, {@code evidence} or {@code journal}
   */
  public record Divergence(
      String recordId,
      String tenant,
      long position,
      Instant at,
      String actor,
      String action,
      String rule,
      String aspect,
      Side was,
      Side now) {}

  /**
   * One side of a divergence.
   *
   * @param status a record's, or {@code unknown} if the decision needs an answer that was never
   *     given
   * @param detail this side's version of the first item that differs, if it has one
   */
  public record Side(
      String status,
      @Nullable String code,
      @Nullable String token,
      @Nullable String message,
      @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable AnyValue detail) {}

  /** How many records one rule is responsible for, and the oldest few. */
  public record Rule(String rule, long count, List<String> recordIds) {}

  /** Changes to clusters, and deployments. */
  public record Admissions(
      long replayed, long identical, long divergedCount, List<Admission> diverged) {}

  /**
   * An admission that comes out differently.
   *
   * @param stream the cluster's, or that of deployments
   */
  public record Admission(String stream, long position, String reason) {}
}
