package dev.docket.internal.action.explanation;

import dev.docket.explanation.Plan;
import dev.docket.internal.action.decision.ActionAliases;
import dev.docket.internal.action.decision.DecisionLimits;
import dev.docket.internal.action.decision.Submission;
import dev.docket.internal.action.decision.Trace;
import dev.docket.internal.blueprint.model.ActionCall;
import dev.docket.internal.blueprint.model.ActionDeclaration;
import dev.docket.internal.blueprint.model.Entity;
import dev.docket.internal.blueprint.model.Field;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * One command of a plan: either one that the decision started, or one that it would have reached.
 *
 * @param committed whether its atomic unit would commit, in which case the decision describes it
 *     fully
 */
public record PlanStep(
    Trace.Command command,
    ActionDeclaration action,
    Entity entity,
    boolean reached,
    boolean committed) {

  /**
   * Lists the steps in the order that they run. A command with an unknown action has no step. A
   * {@code then} step whose running depends on hidden values is listed once, as declared.
   */
  static List<PlanStep> all(TracedDecision traced, DisclosureFilter disclosure) {
    return new Expansion(traced, disclosure).steps();
  }

  List<Field> writtenFields(Submission submission) {
    ActionCall call = command.call();
    return PlanFootprint.writtenFields(
        action,
        entity,
        call != null
            ? call.payload().keySet()
            : submission.commands().get(index()).payload().propertyNames());
  }

  boolean is(ActionDeclaration.Kind kind) {
    return action.kind() == kind;
  }

  int index() {
    return command.index();
  }

  public Plan.Command planned(DisclosureFilter disclosure) {
    ActionCall call = command.call();
    return new Plan.Command(
        index(),
        action.name(),
        disclosure.id(command),
        call == null ? null : call.token(),
        reached);
  }

  /** Merges the commands that ran into the tree of {@code then} steps that the program declares. */
  private static final class Expansion {
    private static final int NOT_BEGUN = -1;

    private final TracedDecision traced;
    private final DisclosureFilter disclosure;
    private final Map<Integer, Trace.Command> sent = new HashMap<>();
    private final Map<Integer, List<Trace.Command>> further = new HashMap<>();
    private final List<PlanStep> steps = new ArrayList<>();

    Expansion(TracedDecision traced, DisclosureFilter disclosure) {
      this.disclosure = disclosure;
      this.traced = traced;
      for (Trace.Command command : traced.trace().commands()) {
        if (command.parent() == null) {
          sent.put(command.index(), command);
        } else {
          further
              .computeIfAbsent(command.parent().number(), number -> new ArrayList<>())
              .add(command);
        }
      }
    }

    List<PlanStep> steps() {
      List<Submission.Command> orders = traced.submission().commands();
      for (int index = traced.submission().first(); index < orders.size(); index++) {
        String action = ActionAliases.normalise(traced.program(), orders.get(index).action());
        add(
            sent.getOrDefault(
                index,
                new Trace.Command(NOT_BEGUN, index, action, orders.get(index).id(), null, null)));
      }
      return steps;
    }

    private void add(Trace.Command command) {
      ActionDeclaration action = traced.action(command).orElse(null);
      if (action == null || steps.size() >= DecisionLimits.COMMANDS) {
        return;
      }
      boolean committed =
          command.number() != NOT_BEGUN && command.index() < traced.committedCommands();
      steps.add(
          new PlanStep(
              command,
              action,
              traced.program().entity(action.entity()),
              command.number() != NOT_BEGUN,
              committed));
      if (command.parent() == null && !disclosure.showsText(action)) {
        return;
      }
      for (ActionDeclaration.Step declared : action.then()) {
        ActionCall call = declared.call();
        boolean hidden = disclosure.hides(call.token());
        List<Trace.Command> begun =
            further.getOrDefault(command.number(), List.of()).stream()
                .filter(child -> !hidden && call.equals(child.call()))
                .toList();
        begun.forEach(this::add);
        if (hidden || (begun.isEmpty() && !committed)) {
          add(new Trace.Command(NOT_BEGUN, command.index(), call.action(), null, command, call));
        }
      }
    }
  }
}
