package dev.docket.internal.action.decision.pipeline;

import dev.docket.decision.Stage;
import dev.docket.internal.action.decision.DecisionLimits;
import dev.docket.internal.action.decision.context.CheckEvaluator;
import dev.docket.internal.action.decision.context.DecisionContext;
import dev.docket.internal.action.decision.context.Invocation;
import dev.docket.internal.action.decision.context.ScopeBinding;
import dev.docket.internal.action.decision.workspace.InstanceTimeline;
import dev.docket.internal.action.decision.workspace.InstanceView;
import dev.docket.internal.action.decision.workspace.Workspace;
import dev.docket.internal.blueprint.expression.EvaluationScope;
import dev.docket.internal.blueprint.expression.StepBudget;
import dev.docket.internal.blueprint.model.Check;
import dev.docket.internal.blueprint.model.Entity;
import dev.docket.internal.blueprint.model.Field;
import dev.docket.internal.blueprint.model.FieldType;
import dev.docket.internal.blueprint.model.Row;
import org.jspecify.annotations.Nullable;

/**
 * Checks, at the end of an atomic unit, the invariants of every live instance that changed or had a
 * member change. They may be false within the unit.
 */
final class InvariantStage {
  private InvariantStage() {}

  /**
   * Schedules the check for a written instance, and for each instance that it is or was a member
   * of.
   */
  static void schedule(Invocation command, InstanceTimeline.Entry entry) {
    Entity entity = entry.timeline().entity();
    scheduleInstance(command, entry.timeline());
    for (Field field : entity.slots()) {
      if (field.type() instanceof FieldType.Ref ref) {
        Entity parent = command.workspace().program().entity(ref.to());
        if (!parent.invariants().isEmpty() && parent.collects(entity, field)) {
          scheduleParent(command, parent, entry.before(), field);
          scheduleParent(command, parent, entry.after(), field);
        }
      }
    }
  }

  static void check(DecisionContext context) {
    context
        .pendingInvariants()
        .forEach(
            (timeline, cause) -> {
              try {
                check(context, timeline, cause);
              } catch (StepBudget.Exhausted | DecisionLimits.ExceededException overrun) {
                throw cause.overBudget(overrun);
              }
            });
    context.pendingInvariants().clear();
  }

  private static void check(DecisionContext context, InstanceTimeline timeline, Invocation cause) {
    Workspace workspace = context.workspace();
    if (!workspace.exists(timeline)) {
      return;
    }
    var evaluator =
        new CheckEvaluator(context.trace(), cause.evaluator().command(), timeline.key());

    for (Check invariant : timeline.entity().invariants()) {
      EvaluationScope scope = scope(context, timeline, invariant);
      evaluator.require(
          Stage.INVARIANTS, invariant.token(), invariant.condition(), scope, invariant::error);
    }
  }

  static EvaluationScope scope(
      DecisionContext context, InstanceTimeline timeline, Check invariant) {
    EvaluationScope self =
        new ScopeBinding(
            context, "self", InstanceView.at(context.workspace(), timeline, InstanceTimeline.NOW));
    return ScopeBinding.params(self, timeline.entity(), invariant.facet());
  }

  private static void scheduleParent(
      Invocation command, Entity parent, @Nullable Row member, Field ref) {
    if (member != null && member.get(ref) instanceof String id) {
      scheduleInstance(command, command.workspace().timeline(parent, id));
    }
  }

  /**
   * A violation is attributed to the last command that wrote the instance itself, or else to the
   * first that changed one of its members.
   */
  private static void scheduleInstance(Invocation command, InstanceTimeline timeline) {
    if (timeline.entity().invariants().isEmpty()) {
      return;
    }
    if (timeline.equals(command.self().timeline())) {
      command.context().pendingInvariants().put(timeline, command);
    } else {
      command.context().pendingInvariants().putIfAbsent(timeline, command);
    }
  }
}
