package dev.docket.action;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.docket.value.AnyValue;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One or more commands, decided together. Only {@code commands} is required.
 *
 * @param context must agree with the actor, if given
 */
public record ActionRequest(
    List<ActionCommand> commands,
    @Nullable String source,
    @Nullable String idempotencyKey,
    Atomicity atomicity,
    boolean resume,
    Lineage lineage,
    Budget budget,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable AnyValue context) {

  /** What commits together. */
  public enum Atomicity {
    /** All commands, or none. */
    @JsonProperty("request")
    REQUEST,
    /** Each command on its own, up to the first refusal. */
    @JsonProperty("command")
    COMMAND
  }

  /**
   * The conversation that a request belongs to, and what caused it.
   *
   * @param traceparent its place in a W3C trace. A malformed one is dropped, as that standard asks
   */
  public record Lineage(
      @Nullable String correlationId, @Nullable String causationId, @Nullable String traceparent) {
    public static final Lineage NONE = new Lineage(null, null);

    /** The name of the header, and of the key in Axon's metadata. */
    public static final String TRACEPARENT = "traceparent";

    private static final Pattern TRACE =
        Pattern.compile("00-(?!0{32})[0-9a-f]{32}-(?!0{16})[0-9a-f]{16}-[0-9a-f]{2}");

    public Lineage {
      traceparent =
          traceparent != null && TRACE.matcher(traceparent).matches() ? traceparent : null;
    }

    public Lineage(@Nullable String correlationId, @Nullable String causationId) {
      this(correlationId, causationId, null);
    }

    /** This, with the other's value wherever it has none. */
    public Lineage orElse(Lineage other) {
      return new Lineage(
          correlationId == null ? other.correlationId : correlationId,
          causationId == null ? other.causationId : causationId,
          traceparent == null ? other.traceparent : traceparent);
    }
  }

  /** A caller's own limits, which can only lower Docket's. */
  public record Budget(@Nullable Long timeoutMs, @Nullable Long maxWrites) {
    public static final Budget NONE = new Budget(null, null);
  }

  public static ActionRequest of(ActionCommand... commands) {
    return of(List.of(commands));
  }

  public static ActionRequest of(List<ActionCommand> commands) {
    return new ActionRequest(
        commands, null, null, Atomicity.REQUEST, false, Lineage.NONE, Budget.NONE, null);
  }

  public ActionRequest withKey(String idempotencyKey) {
    return new ActionRequest(
        commands, source, idempotencyKey, atomicity, resume, lineage, budget, context);
  }

  public ActionRequest withSource(String source) {
    return new ActionRequest(
        commands, source, idempotencyKey, atomicity, resume, lineage, budget, context);
  }

  public ActionRequest withAtomicity(Atomicity atomicity) {
    return new ActionRequest(
        commands, source, idempotencyKey, atomicity, resume, lineage, budget, context);
  }

  public ActionRequest withLineage(Lineage lineage) {
    return new ActionRequest(
        commands, source, idempotencyKey, atomicity, resume, lineage, budget, context);
  }

  public ActionRequest withBudget(Budget budget) {
    return new ActionRequest(
        commands, source, idempotencyKey, atomicity, resume, lineage, budget, context);
  }

  public ActionRequest resuming() {
    return new ActionRequest(
        commands, source, idempotencyKey, atomicity, true, lineage, budget, context);
  }
}
