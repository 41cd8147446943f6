package dev.docket.internal.effect;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.docket.internal.action.decision.Decision;
import dev.docket.internal.action.execution.DecisionListener;
import dev.docket.internal.action.execution.ExecutionView;
import dev.docket.internal.action.instance.Instance;
import dev.docket.internal.action.instance.InstanceStream;
import dev.docket.internal.action.record.ActionSeed;
import dev.docket.internal.blueprint.model.ActionDeclaration;
import dev.docket.internal.blueprint.model.EffectDeclaration;
import dev.docket.internal.blueprint.model.InstanceKey;
import dev.docket.internal.blueprint.model.Row;
import dev.docket.internal.deployment.Program;
import dev.docket.internal.log.writer.AggregateRepositories;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.LongFunction;
import org.axonframework.modelling.command.Aggregate;
import org.axonframework.modelling.command.Repository;
import org.jspecify.annotations.Nullable;

/**
 * Starts the effects that a decision planned, and cancels those whose {@code while} it made false,
 * in its own unit of work.
 */
public final class EffectPlanner implements DecisionListener {
  private final ExecutionView view;
  private final WatchedEffects watches;
  private final Repository<Effect> effects;
  private final WhileEvaluator whileEvaluator;

  /** {@code programs} gives the program of an earlier generation. */
  public EffectPlanner(
      ExecutionView view,
      WatchedEffects watches,
      AggregateRepositories aggregates,
      LongFunction<Program> programs) {
    this.view = view;
    this.watches = watches;
    this.effects = aggregates.cached(Effect.class);
    this.whileEvaluator = new WhileEvaluator(view, programs, aggregates.cached(Instance.class));
  }

  @Override
  public Map<String, String> onDecision(String recordId, ActionSeed seed, Decision decision) {
    return follow(recordId, seed, decision, null);
  }

  /** How an effect stands in the writer's batch. */
  public String status(String tenant, String effectId) {
    return load(tenant, effectId).invoke(Effect::snapshot).status().toString();
  }

  /** {@code cause} is that of the effect whose action or return this is. */
  Map<String, String> follow(
      String recordId, ActionSeed seed, Decision decision, @Nullable EffectChain cause) {
    if (watches.any()) {
      for (Decision.AtomicUnit unit : decision.units()) {
        unit.rows().forEach(row -> cancelWhereWhileFails(recordId, seed, row));
      }
    }
    return decision.effects().isEmpty() ? Map.of() : plan(recordId, seed, decision, cause);
  }

  Aggregate<Effect> load(String tenant, String effectId) {
    return effects.load(Effect.stream(tenant, effectId).encode());
  }

  WhileEvaluator whileEvaluator() {
    return whileEvaluator;
  }

  private void cancelWhereWhileFails(String recordId, ActionSeed seed, Row row) {
    if (row.creationPosition() >= Row.PROVISIONAL_POSITION) {
      return;
    }
    String tenant = seed.actor().tenant();
    Map<List<Object>, Boolean> verdicts = new HashMap<>();
    for (WatchedEffects.WatchedEffect watch :
        watches.on(new InstanceStream(tenant, view.program().codec(row.entity()).id(), row.id()))) {
      if (!verdicts.computeIfAbsent(
          List.of(watch.generation(), watch.action(), watch.name()),
          key ->
              whileEvaluator.holds(
                  tenant, watch.generation(), watch.action(), watch.name(), row))) {
        load(tenant, watch.effectId()).execute(effect -> effect.cancelByWhile(seed.at(), recordId));
      }
    }
  }

  private Map<String, String> plan(
      String recordId, ActionSeed seed, Decision decision, @Nullable EffectChain cause) {
    String tenant = seed.actor().tenant();
    long branches =
        decision.effects().stream()
            .filter(
                planned ->
                    !pauses(seed, planned) && (planned.send() != null || planned.scope() != null))
            .count();
    Map<InstanceKey, TreeMap<Integer, Row>> written = new HashMap<>();
    decision
        .units()
        .forEach(
            unit ->
                unit.rows()
                    .forEach(
                        row ->
                            written
                                .computeIfAbsent(row.key(), key -> new TreeMap<>())
                                .put(unit.command(), row)));
    Map<String, String> statuses = new HashMap<>();
    for (Decision.PlannedEffect planned : decision.effects()) {
      ActionDeclaration action =
          requireNonNull(view.program().blueprint().actions().get(planned.action()));
      EffectDeclaration declared = action.effect(planned.name());
      var plan =
          new EffectEvent.Planned(
              seed.generation(),
              planned.action(),
              planned.name(),
              view.program().codec(view.program().blueprint().entity(action.entity())).id(),
              planned.id(),
              planned.adapter(),
              planned.target(),
              planned.notBefore(),
              planned.attempts(),
              declared.holdsWhile() != null,
              declared.onSuccess() != null,
              declared.onFailure() != null,
              cause == null || pauses(seed, planned) ? EffectChain.FIRST : cause.next(branches));
      var effect =
          AggregateRepositories.create(
              effects, () -> new Effect(Effect.stream(tenant, planned.effectId())));
      effect.execute(root -> root.plan(plan, recordId, seed.at()));
      if (plan.watched()
          && !whileHoldsThroughout(
              tenant,
              plan,
              decision.unitOf(planned.command()),
              written.getOrDefault(
                  new InstanceKey(action.entity(), planned.id()), new TreeMap<>()))) {
        effect.execute(root -> root.cancelByWhile(seed.at(), recordId));
      }
      statuses.put(planned.effectId(), effect.invoke(Effect::snapshot).status().toString());
    }
    return statuses;
  }

  /**
   * Whether the condition holds at the end of the atomic unit that planned it, and of each later
   * one in the request.
   */
  private boolean whileHoldsThroughout(
      String tenant, EffectEvent.Planned plan, int unit, NavigableMap<Integer, Row> versions) {
    Integer first = versions.floorKey(unit);
    return (first != null || whileEvaluator.holdsNow(tenant, plan))
        && versions.tailMap(requireNonNullElse(first, unit)).values().stream()
            .allMatch(
                row ->
                    whileEvaluator.holds(
                        tenant, plan.generation(), plan.action(), plan.name(), row));
  }

  private static boolean pauses(ActionSeed seed, Decision.PlannedEffect planned) {
    return !planned.notBefore().isBefore(seed.at().plus(EffectChain.PAUSE));
  }
}
