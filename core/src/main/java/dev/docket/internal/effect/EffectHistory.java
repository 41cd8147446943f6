package dev.docket.internal.effect;

import static java.util.Objects.requireNonNull;

import dev.docket.action.RecordExplanation;
import dev.docket.effect.EffectStatus;
import dev.docket.effect.EffectSummary;
import dev.docket.internal.blueprint.model.FieldValues;
import dev.docket.internal.log.LogEntry;
import dev.docket.internal.log.LogFormat;
import dev.docket.internal.log.LogReader;
import dev.docket.internal.log.LoggedEvent;
import dev.docket.internal.request.NameRules;
import dev.docket.port.Outcome;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Builds the explanation of an effect from its events: its attempts, its return and any
 * interventions.
 */
public final class EffectHistory {
  private EffectHistory() {}

  /** Refuses with {@code NOT_FOUND} if the tenant has no such effect. */
  public static RecordExplanation.Effect read(LogReader log, String tenant, String effectId) {
    List<LogEntry> entries =
        NameRules.isValid(effectId, FieldValues.MAX_ID_LENGTH)
            ? log.wholeStream(Effect.stream(tenant, effectId).encode())
            : List.of();
    if (entries.isEmpty()) {
      throw EffectService.notFound();
    }
    EffectState state = start(LogFormat.CODEC.decode(entries.get(0)));
    List<RecordExplanation.Delivery> attempts = new ArrayList<>();
    List<RecordExplanation.Intervention> interventions = new ArrayList<>();
    for (LogEntry entry : entries.subList(1, entries.size())) {
      LoggedEvent recorded = LogFormat.CODEC.decode(entry);
      var event = (EffectEvent) recorded.payload();
      if (event instanceof EffectEvent.Cancelled cancelled) {
        interventions.add(
            new RecordExplanation.Intervention(
                cancelled.at(), "cancelled", cancelled.by(), recorded.metadata().record()));
      } else if (event instanceof EffectEvent.Retried retried) {
        interventions.add(
            new RecordExplanation.Intervention(retried.at(), "retried", retried.by(), null));
      } else if (event instanceof EffectEvent.Erased erased) {
        interventions.add(
            new RecordExplanation.Intervention(erased.at(), "erased", null, erased.record()));
      } else if (state.progress().tally().open()) {
        attempts.add(ended(attempts.remove(attempts.size() - 1).at(), event));
      }
      if (event instanceof EffectEvent.Leased leased) {
        attempts.add(new RecordExplanation.Delivery(leased.at(), "running", null, null));
      }
      state = state.after(event);
    }
    return new RecordExplanation.Effect(
        effectId,
        state.plan().name(),
        state.status().toString(),
        attempts,
        state.plan().notBefore(),
        cause(state.progress().failure()),
        returned(state),
        interventions);
  }

  /** Whether an effect can still be delivered or return, by itself or after an operator's retry. */
  public static boolean isLive(LogReader log, String tenant, String effectId) {
    EffectState state = stateBefore(log, tenant, effectId, Long.MAX_VALUE);
    return state != null && state.live();
  }

  static @Nullable EffectState stateBefore(
      LogReader log, String tenant, String effectId, long position) {
    EffectState state = null;
    for (LogEntry entry : log.wholeStream(Effect.stream(tenant, effectId).encode())) {
      if (entry.position() < position) {
        LoggedEvent event = LogFormat.CODEC.decode(entry);
        state = state == null ? start(event) : state.after((EffectEvent) event.payload());
      }
    }
    return state;
  }

  private static EffectState start(LoggedEvent first) {
    return EffectState.of(
        (EffectEvent.Planned) first.payload(), requireNonNull(first.metadata().record()));
  }

  /** The effect's present state, as an operator's listing shows it. */
  public static EffectSummary summary(String effectId, EffectState state) {
    EffectEvent.Planned plan = state.plan();
    return new EffectSummary(
        effectId,
        plan.name(),
        plan.action(),
        plan.id(),
        state.record(),
        plan.adapter(),
        plan.target(),
        state.status(),
        state.progress().tally().begun(),
        state.dueAt(),
        cause(state.progress().failure()),
        returned(state));
  }

  private static RecordExplanation.@Nullable Return returned(EffectState state) {
    EffectState.ReturnState answer = state.answer();
    return answer == null
        ? null
        : new RecordExplanation.Return(
            state.status() == EffectStatus.DELIVERED ? "onSuccess" : "onFailure",
            answer.status().toString(),
            answer.sent(),
            cause(answer.failure()));
  }

  private static RecordExplanation.@Nullable Cause cause(Outcome.@Nullable Failure failure) {
    return failure == null ? null : new RecordExplanation.Cause(failure.code(), failure.message());
  }

  private static RecordExplanation.Delivery ended(Instant at, EffectEvent event) {
    if (event instanceof EffectEvent.Delivered delivered) {
      return new RecordExplanation.Delivery(
          at, "delivered", cause(delivered.unreadable()), delivered.sent());
    }
    if (event instanceof EffectEvent.Deferred deferred) {
      return new RecordExplanation.Delivery(
          at, "failed", cause(deferred.failure()), deferred.sent());
    }
    if (event instanceof EffectEvent.Failed failed) {
      return new RecordExplanation.Delivery(at, "failed", cause(failed.failure()), failed.sent());
    }
    return new RecordExplanation.Delivery(at, "interrupted", null, null);
  }
}
