package dev.docket.internal.action.decision.pipeline;

import dev.docket.decision.Stage;
import dev.docket.internal.action.decision.Decision;
import dev.docket.internal.action.decision.DecisionLimits;
import dev.docket.internal.action.decision.context.CheckEvaluator;
import dev.docket.internal.action.decision.context.DecisionContext;
import dev.docket.internal.action.decision.context.Invocation;
import dev.docket.internal.action.decision.context.ScopeBinding;
import dev.docket.internal.action.decision.workspace.InstanceTimeline;
import dev.docket.internal.action.decision.workspace.InstanceView;
import dev.docket.internal.action.decision.workspace.Workspace;
import dev.docket.internal.blueprint.expression.EvaluationScope;
import dev.docket.internal.blueprint.expression.ExpressionFailure;
import dev.docket.internal.blueprint.expression.StepBudget;
import dev.docket.internal.blueprint.model.Check;
import dev.docket.internal.blueprint.model.Entity;
import dev.docket.internal.blueprint.model.Field;
import dev.docket.internal.blueprint.model.FieldType;
import dev.docket.internal.blueprint.model.Row;
import java.util.Objects;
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
    for (var pending : context.pendingInvariants().entrySet()) {
      try {
        check(context, pending.getKey(), pending.getValue());
      } catch (StepBudget.Exhausted | DecisionLimits.ExceededException overrun) {
        throw pending.getValue().overBudget(overrun);
      }
    }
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
      EvaluationScope scope = scope(context, timeline, invariant, InstanceTimeline.NOW);
      if (isWaived(context, timeline, invariant, scope)) {
        continue;
      }
      evaluator.require(
          Stage.INVARIANTS, invariant.token(), invariant.condition(), scope, invariant::error);
    }
  }

  /**
   * An invariant that an erasure has made false no longer binds the instance. Nothing else can have
   * made it false before the request.
   */
  private static boolean isWaived(
      DecisionContext context, InstanceTimeline timeline, Check invariant, EvaluationScope scope) {
    if (!context.program().hasSubjects()
        || !ErasedValues.areRead(context.program(), invariant, scope)
        || holds(invariant, scope)) {
      return false;
    }
    return context.builder().changes().stream().anyMatch(Decision.Change::erases)
        || (timeline.at(0) != null && !holds(invariant, scope(context, timeline, invariant, 0)));
  }

  static boolean holds(Check invariant, EvaluationScope scope) {
    try {
      return Objects.equals(true, invariant.condition().evaluate(scope));
    } catch (ExpressionFailure failed) {
      return false;
    }
  }

  static EvaluationScope scope(
      DecisionContext context, InstanceTimeline timeline, Check invariant, int moment) {
    EvaluationScope self =
        new ScopeBinding(context, "self", InstanceView.at(context.workspace(), timeline, moment));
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
