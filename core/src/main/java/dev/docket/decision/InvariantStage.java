package dev.docket.decision;

import dev.docket.blueprint.Check;
import dev.docket.blueprint.Entity;
import dev.docket.blueprint.Field;
import dev.docket.blueprint.FieldType;
import dev.docket.expression.Fuel;
import dev.docket.expression.Scope;
import dev.docket.state.Row;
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
  static void unsettle(Invocation command, Timeline.Entry entry) {
    Entity entity = entry.timeline().entity();
    mark(command, entry.timeline());
    for (Field field : entity.slots()) {
      if (field.type() instanceof FieldType.Ref ref) {
        Entity parent = command.workspace().program().entity(ref.to());
        if (!parent.invariants().isEmpty() && parent.collects(entity, field)) {
          markParent(command, parent, entry.before(), field);
          markParent(command, parent, entry.after(), field);
        }
      }
    }
  }

  static void check(Proceeding proceeding) {
    proceeding
        .unsettled()
        .forEach(
            (timeline, cause) -> {
              try {
                check(proceeding, timeline, cause);
              } catch (Fuel.Exhausted | Limits.Exceeded overrun) {
                throw cause.overBudget(overrun);
              }
            });
    proceeding.unsettled().clear();
  }

  private static void check(Proceeding proceeding, Timeline timeline, Invocation cause) {
    Workspace workspace = proceeding.workspace();
    if (!workspace.exists(timeline)) {
      return;
    }
    var examiner = new Examiner(proceeding.trace(), cause.examiner().command(), timeline.key());

    for (Check invariant : timeline.entity().invariants()) {
      Scope scope = scope(proceeding, timeline, invariant);
      examiner.require(
          Stage.INVARIANTS, invariant.token(), invariant.condition(), scope, invariant::error);
    }
  }

  static Scope scope(Proceeding proceeding, Timeline timeline, Check invariant) {
    Scope self =
        new Binding(
            proceeding, "self", InstanceView.at(proceeding.workspace(), timeline, Timeline.NOW));
    return Binding.params(self, timeline.entity(), invariant.facet());
  }

  private static void markParent(
      Invocation command, Entity parent, @Nullable Row member, Field ref) {
    if (member != null && member.get(ref) instanceof String id) {
      mark(command, command.workspace().timeline(parent, id));
    }
  }

  /**
   * A violation is attributed to the last command that wrote the instance itself, or else to the
   * first that changed one of its members.
   */
  private static void mark(Invocation command, Timeline timeline) {
    if (timeline.entity().invariants().isEmpty()) {
      return;
    }
    if (timeline.equals(command.self().timeline())) {
      command.proceeding().unsettled().put(timeline, command);
    } else {
      command.proceeding().unsettled().putIfAbsent(timeline, command);
    }
  }
}
