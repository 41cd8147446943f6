package dev.docket.explanation;

import dev.docket.blueprint.ActionDeclaration;
import dev.docket.blueprint.Call;
import dev.docket.blueprint.Entity;
import dev.docket.decision.Aliases;
import dev.docket.decision.Limits;
import dev.docket.decision.Submission;
import dev.docket.decision.Trace;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * One command of a plan: either one that the decision began, or one that it would have come to.
 *
 * @param committed whether its atomic unit would commit, so that the decision says all about it
 */
record Step(
    Trace.Command command,
    ActionDeclaration action,
    Entity entity,
    boolean reached,
    boolean committed) {

  /** In the order that they run. A command whose action is unknown resolves to nothing. */
  static List<Step> all(TracedDecision traced) {
    return new Expansion(traced).steps();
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

  /** Lays the commands that ran over the tree that the program declares. */
  private static final class Expansion {
    private static final int NOT_BEGUN = -1;

    private final TracedDecision traced;
    private final Map<Integer, Trace.Command> sent = new HashMap<>();
    private final Map<Integer, List<Trace.Command>> further = new HashMap<>();
    private final List<Step> steps = new ArrayList<>();

    Expansion(TracedDecision traced) {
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
      boolean committed = command.index() < traced.committedCommands();
      steps.add(
          new Step(
              command,
              action,
              traced.program().entity(action.entity()),
              command.number() != NOT_BEGUN,
              committed));
      for (ActionDeclaration.Step declared : action.then()) {
        Call call = declared.call();
        List<Trace.Command> begun =
            further.getOrDefault(command.number(), List.of()).stream()
                .filter(child -> call.equals(child.call()))
                .toList();
        begun.forEach(this::add);
        if (begun.isEmpty() && !committed) {
          add(new Trace.Command(NOT_BEGUN, command.index(), call.action(), null, command, call));
        }
      }
    }
  }
}
