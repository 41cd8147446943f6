package dev.docket.internal.effect;

import static java.util.Objects.requireNonNullElse;

import dev.docket.action.Status;
import dev.docket.error.Problem;
import dev.docket.internal.action.decision.Decision;
import dev.docket.internal.action.execution.DecisionListener;
import dev.docket.internal.action.instance.InstanceStream;
import dev.docket.internal.action.record.ActionSeed;
import dev.docket.internal.blueprint.model.ActionDeclaration;
import dev.docket.internal.blueprint.model.EffectDeclaration;
import dev.docket.internal.blueprint.model.InstanceKey;
import dev.docket.internal.blueprint.model.Row;
import dev.docket.internal.deployment.Program;
import dev.docket.internal.effect.EffectCommand.CancelByWhile;
import dev.docket.internal.effect.EffectCommand.PlanEffect;
import dev.docket.internal.effect.EffectCommand.SettleRequest;
import dev.docket.internal.json.Json;
import dev.docket.internal.log.StreamId;
import dev.docket.internal.log.writer.AggregateRepositories;
import dev.docket.internal.log.writer.WriterGateway;
import dev.docket.port.Outcome;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.axonframework.modelling.command.Repository;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * Sends the effect commands that follow from a decision, in its unit of work. It settles the effect
 * that sent the request, cancels the effects whose {@code while} the decision made false, and
 * starts those that it planned.
 */
public final class EffectPlanner implements DecisionListener {
  private final WriterGateway writer;
  private final EffectPrograms programs;
  private final WatchedEffects watched;
  private final Repository<Effect> effects;
  private final WhileEvaluator conditions;

  public EffectPlanner(
      WriterGateway writer,
      AggregateRepositories aggregates,
      EffectPrograms programs,
      WatchedEffects watched) {
    this.writer = writer;
    this.programs = programs;
    this.watched = watched;
    this.effects = aggregates.cached(Effect.class);
    this.conditions = new WhileEvaluator(programs, aggregates);
  }

  @Override
  public Map<String, String> onDecision(
      String recordId, ActionSeed seed, Decision decision, @Nullable String sendingEffect) {
    EffectChain cause = null;
    // This comes first, because a timer's own action may make its while false.
    if (sendingEffect != null) {
      StreamId stream = Effect.stream(seed.actor().tenant(), sendingEffect);
      var settle = new SettleRequest(stream, recordId, seed.at(), outcome(recordId, decision));
      cause = writer.handleNow(settle).plan().descent();
    }
    if (watched.any()) {
      for (Decision.AtomicUnit unit : decision.units()) {
        unit.rows().forEach(row -> cancelWhereWhileFails(recordId, seed, row));
      }
    }
    return decision.effects().isEmpty() ? Map.of() : plan(recordId, seed, decision, cause);
  }

  @Override
  public String effectStatus(String tenant, String effectId) {
    String stream = Effect.stream(tenant, effectId).encode();
    return effects.load(stream).invoke(Effect::snapshot).status().toString();
  }

  /** A fault may pass, so the request is sent again. A refusal is final. */
  private static Outcome outcome(String recordId, Decision decision) {
    Problem error = decision.error();
    if (error == null) {
      ObjectNode result = (ObjectNode) Json.tree(decision.results().get(0));
      return new Outcome.Delivered(result.put("recordId", recordId));
    }
    return decision.status() == Status.FAILED
        ? Outcome.passing(error.code(), error.message())
        : Outcome.permanent(error.code(), error.message());
  }

  private void cancelWhereWhileFails(String recordId, ActionSeed seed, Row row) {
    if (row.creationPosition() >= Row.PROVISIONAL_POSITION) {
      return; // This request created the instance, so no earlier effect watches it.
    }
    String tenant = seed.actor().tenant();
    var instance =
        new InstanceStream(tenant, programs.current().codec(row.entity()).id(), row.id());
    Map<EffectReference, Boolean> holds = new HashMap<>();
    for (WatchedEffects.WatchedEffect effect : watched.on(instance)) {
      if (!holds.computeIfAbsent(
          effect.declaration(), declared -> conditions.holds(tenant, declared, row))) {
        writer.handleNow(
            new CancelByWhile(Effect.stream(tenant, effect.effectId()), recordId, seed.at()));
      }
    }
  }

  /** {@code cause} is the chain of the effect that sent the request, if one did. */
  private Map<String, String> plan(
      String recordId, ActionSeed seed, Decision decision, @Nullable EffectChain cause) {
    String tenant = seed.actor().tenant();
    EffectChain chain = cause == null ? EffectChain.FIRST : cause.next(branches(seed, decision));
    Map<InstanceKey, NavigableMap<Integer, Row>> written = rowsByUnit(decision);
    Map<String, String> statuses = new HashMap<>();
    for (Decision.PlannedEffect planned : decision.effects()) {
      ActionDeclaration action = programs.action(seed.generation(), planned.action());
      EffectEvent.Planned plan =
          plannedEvent(planned, action, pauses(seed, planned) ? EffectChain.FIRST : chain);
      NavigableMap<Integer, Row> versions =
          written.getOrDefault(
              new InstanceKey(action.entity(), planned.id()), Collections.emptyNavigableMap());
      boolean whileFailed =
          plan.watched()
              && !whileHoldsThroughout(tenant, plan, decision.unitOf(planned.command()), versions);
      StreamId stream = Effect.stream(tenant, planned.effectId());
      EffectState state =
          writer.handleNow(new PlanEffect(stream, plan, recordId, seed.at(), whileFailed));
      statuses.put(planned.effectId(), state.status().toString());
    }
    return statuses;
  }

  private EffectEvent.Planned plannedEvent(
      Decision.PlannedEffect planned, ActionDeclaration action, EffectChain chain) {
    Program program = programs.current();
    EffectDeclaration declared = action.effect(planned.name());
    return new EffectEvent.Planned(
        program.generation(),
        planned.action(),
        planned.name(),
        program.codec(program.blueprint().entity(action.entity())).id(),
        planned.id(),
        planned.adapter(),
        planned.target(),
        planned.notBefore(),
        planned.attempts(),
        declared.holdsWhile() != null,
        declared.onSuccess() != null,
        declared.onFailure() != null,
        chain);
  }

  /** For each written instance, its row at the end of each atomic unit that wrote it. */
  private static Map<InstanceKey, NavigableMap<Integer, Row>> rowsByUnit(Decision decision) {
    Map<InstanceKey, NavigableMap<Integer, Row>> written = new HashMap<>();
    for (Decision.AtomicUnit unit : decision.units()) {
      for (Row row : unit.rows()) {
        written.computeIfAbsent(row.key(), key -> new TreeMap<>()).put(unit.command(), row);
      }
    }
    return written;
  }

  /**
   * Whether the condition holds at the end of the atomic unit that planned it, and of each later
   * one in the request.
   */
  private boolean whileHoldsThroughout(
      String tenant, EffectEvent.Planned plan, int unit, NavigableMap<Integer, Row> versions) {
    Integer first = versions.floorKey(unit);
    return (first != null || conditions.holdsNow(tenant, plan))
        && versions.tailMap(requireNonNullElse(first, unit)).values().stream()
            .allMatch(row -> conditions.holds(tenant, EffectReference.of(plan), row));
  }

  /** How many of the decision's effects can send a request without a pause. */
  private static long branches(ActionSeed seed, Decision decision) {
    return decision.effects().stream()
        .filter(
            planned ->
                !pauses(seed, planned) && (planned.send() != null || planned.scope() != null))
        .count();
  }

  static boolean pauses(ActionSeed seed, Decision.PlannedEffect planned) {
    return !planned.notBefore().isBefore(seed.at().plus(EffectChain.PAUSE));
  }
}
