package dev.docket.action;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import dev.docket.error.Problem;
import dev.docket.explanation.Explanation;
import dev.docket.value.Values;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A record's explanation, from the program and the state of its time. A resumed record lists the
 * checks and changes of every attempt, in order.
 *
 * @param commands those of the {@code commandCount} that the log has kept
 * @param cancelledEffects by its erasures; null if they ended none
 * @param replay for an auditor: {@code identical}, {@code diverged} or {@code erased}. A fault, a
 *     time-out and an abridged refusal have nothing to replay
 */
public record RecordExplanation(
    String recordId,
    Status status,
    String summary,
    long position,
    Instant at,
    String actor,
    @Nullable String source,
    String revision,
    String correlationId,
    @Nullable String causationId,
    @Nullable Problem error,
    int commandCount,
    List<Command> commands,
    List<Attempt> attempts,
    List<Explanation.Check> checks,
    List<Explanation.Change> changes,
    List<ActionRecord.Evidence> evidence,
    List<ActionRecord.Event> events,
    List<Effect> effects,
    @Nullable List<CancelledEffects> cancelledEffects,
    @Nullable String replay,
    @Nullable DryRun dryRun) {

  /**
   * A command as it was sent. An erased value is null.
   *
   * @param index its place in the request
   * @param evidence the names of the documents that came with it
   * @param abridged only the payload's short values were kept, and no document's name
   */
  public record Command(
      int index,
      String action,
      @Nullable String id,
      @Nullable Long ifVersion,
      Values payload,
      @JsonInclude(JsonInclude.Include.NON_EMPTY) @JsonSetter(nulls = Nulls.AS_EMPTY)
          List<String> evidence,
      @JsonInclude(JsonInclude.Include.NON_DEFAULT) @JsonSetter(nulls = Nulls.AS_EMPTY)
          boolean abridged) {}

  /**
   * One decision of the request. Only a resumed record has several.
   *
   * @param committed how many commands it committed
   * @param checkCount how many of the record's checks are its own
   */
  public record Attempt(
      Instant at, Status status, @Nullable Problem error, int committed, int checkCount) {}

  /** An effect as it now stands. */
  public record Effect(
      String effectId,
      String name,
      String status,
      List<Delivery> attempts,
      @Nullable Instant notBefore,
      @Nullable Cause error,
      @JsonProperty("return") @Nullable Return returned,
      List<Intervention> interventions) {
    /**
     * For a requester, who learns neither a time that stored values gave, nor an adapter's words,
     * nor who else acted.
     */
    public Effect outline() {
      List<Delivery> coded =
          attempts.stream()
              .map(it -> new Delivery(it.at(), it.outcome(), codeOf(it.error()), it.recordId()))
              .toList();
      List<Intervention> anonymous =
          interventions.stream()
              .map(it -> new Intervention(it.at(), it.kind(), null, null))
              .toList();
      return new Effect(effectId, name, status, coded, null, codeOf(error), returned, anonymous);
    }

    private static @Nullable Cause codeOf(@Nullable Cause cause) {
      return cause == null ? null : new Cause(cause.code(), null);
    }
  }

  /**
   * One attempt to deliver an effect.
   *
   * @param outcome {@code delivered}, {@code failed}, {@code running}, or {@code interrupted} if
   *     its node was lost
   * @param recordId of its {@code send}
   */
  public record Delivery(
      Instant at, String outcome, @Nullable Cause error, @Nullable String recordId) {}

  /** Why an attempt or a return did not succeed. */
  public record Cause(String code, @Nullable String message) {}

  /**
   * An effect's return.
   *
   * @param on {@code onSuccess} or {@code onFailure}
   * @param status {@code pending}, {@code committed}, {@code refused} or {@code cancelled}
   */
  public record Return(
      String on, String status, @Nullable String recordId, @Nullable Cause error) {}

  /**
   * An effect was {@code retried} or {@code cancelled}: by an operator, or else by its {@code
   * while}, in a record if an action made that false.
   */
  public record Intervention(
      Instant at, String kind, @Nullable String by, @Nullable String recordId) {}
}
