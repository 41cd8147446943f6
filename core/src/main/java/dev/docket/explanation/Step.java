package dev.docket.explanation;

import dev.docket.blueprint.ActionDeclaration;
import dev.docket.blueprint.Call;
import dev.docket.blueprint.Entity;
import dev.docket.blueprint.Field;
import dev.docket.decision.Aliases;
import dev.docket.decision.Limits;
import dev.docket.decision.Submission;
import dev.docket.decision.Trace;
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
record Step(
    Trace.Command command,
    ActionDeclaration action,
    Entity entity,
    boolean reached,
    boolean committed) {

  /**
   * Lists the steps in the order that they run. A command with an unknown action has no step. A
   * {@code then} step whose running depends on hidden values is listed once, as declared.
   */
  static List<Step> all(TracedDecision traced, Disclosure disclosure) {
    return new Expansion(traced, disclosure).steps();
  }

  List<Field> writtenFields(Submission submission) {
    Call call = command.call();
    return Footprint.writtenFields(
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

  Plan.Command planned(Disclosure disclosure) {
    Call call = command.call();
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
    private final Disclosure disclosure;
    private final Map<Integer, Trace.Command> sent = new HashMap<>();
    private final Map<Integer, List<Trace.Command>> further = new HashMap<>();
    private final List<Step> steps = new ArrayList<>();

    Expansion(TracedDecision traced, Disclosure disclosure) {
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

    List<Step> steps() {
      List<Submission.Order> orders = traced.submission().commands();
      for (int index = traced.submission().first(); index < orders.size(); index++) {
        String action = Aliases.normalise(traced.program(), orders.get(index).action());
        add(
            sent.getOrDefault(
                index,
                new Trace.Command(NOT_BEGUN, index, action, orders.get(index).id(), null, null)));
      }
      return steps;
    }

    private void add(Trace.Command command) {
      ActionDeclaration action = traced.action(command).orElse(null);
      if (action == null || steps.size() >= Limits.COMMANDS) {
        return;
      }
      boolean committed =
          command.number() != NOT_BEGUN && command.index() < traced.committedCommands();
      steps.add(
          new Step(
              command,
              action,
              traced.program().entity(action.entity()),
              command.number() != NOT_BEGUN,
              committed));
      if (command.parent() == null && !disclosure.showsText(action)) {
        return;
      }
      for (ActionDeclaration.Step declared : action.then()) {
        Call call = declared.call();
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
