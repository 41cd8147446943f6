package dev.docket.internal.action.explanation;

import static java.util.Objects.requireNonNull;

import dev.docket.internal.action.decision.ActionAliases;
import dev.docket.internal.action.decision.DecisionLimits;
import dev.docket.internal.action.decision.Submission;
import dev.docket.internal.action.decision.Trace;
import dev.docket.internal.blueprint.model.ActionCall;
import dev.docket.internal.blueprint.model.ActionDeclaration;
import dev.docket.internal.blueprint.model.Cascade;
import dev.docket.internal.blueprint.model.Entity;
import dev.docket.internal.blueprint.model.Field;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One command of a plan: either one that the decision started, or one that it would have reached.
 *
 * @param written the stored fields that the action writes, given the inputs of this command
 * @param committed whether its atomic unit would commit, in which case the decision describes it
 *     fully
 */
record PlanStep(
    Trace.Command command,
    ActionDeclaration action,
    Entity entity,
    List<Field> written,
    boolean committed) {
  /** The number of a command that the decision never started. */
  private static final int NOT_STARTED = -1;

  /**
   * Lists the steps in the order that they run. A command with an unknown action has no step. A
   * {@code then} step whose running depends on hidden values is listed once, as declared.
   */
  static List<PlanStep> all(TracedDecision traced, DisclosureFilter disclosure) {
    return new Expansion(traced, disclosure).steps();
  }

  boolean reached() {
    return command.number() != NOT_STARTED;
  }

  boolean mayWrite() {
    return is(ActionDeclaration.Kind.CREATE)
        || is(ActionDeclaration.Kind.DELETE)
        || is(ActionDeclaration.Kind.ERASE)
        || !written.isEmpty();
  }

  List<String> writtenNames() {
    return written.stream().map(Field::name).toList();
  }

  boolean is(ActionDeclaration.Kind kind) {
    return action.kind() == kind;
  }

  int index() {
    return command.index();
  }

  /** Merges the commands that ran into the tree of {@code then} steps that the program declares. */
  private static final class Expansion {

    private final TracedDecision traced;
    private final DisclosureFilter disclosure;
    private final Map<Integer, Trace.Command> sent = new HashMap<>();
    private final Map<Integer, List<Trace.Command>> children = new HashMap<>();
    private final List<PlanStep> steps = new ArrayList<>();
    private final Map<String, Cascade> cascades = new HashMap<>();

    /** The cascades listed for the present command of the request. They may form a cycle. */
    private final Set<String> listedCascades = new HashSet<>();

    Expansion(TracedDecision traced, DisclosureFilter disclosure) {
      this.disclosure = disclosure;
      this.traced = traced;
      traced.program().actions().values().stream()
          .flatMap(action -> action.cascades().stream())
          .forEach(cascade -> cascades.put(cascade.call().token(), cascade));
      for (Trace.Command command : traced.trace().commands()) {
        if (command.parent() == null) {
          sent.put(command.index(), command);
        } else {
          children
              .computeIfAbsent(command.parent().number(), number -> new ArrayList<>())
              .add(command);
        }
      }
    }

    List<PlanStep> steps() {
      List<Submission.Command> commands = traced.submission().commands();
      for (int index = traced.submission().first(); index < commands.size(); index++) {
        listedCascades.clear();
        String action = ActionAliases.normalise(traced.program(), commands.get(index).action());
        add(
            sent.getOrDefault(
                index,
                new Trace.Command(
                    NOT_STARTED, index, action, commands.get(index).id(), null, null)));
      }
      return steps;
    }

    private Collection<String> inputNames(Trace.Command command) {
      ActionCall call = command.call();
      return call == null
          ? traced.sent(command).payload().propertyNames()
          : call.payload().keySet();
    }

    private void add(Trace.Command command) {
      ActionDeclaration action = traced.action(command).orElse(null);
      if (action == null || steps.size() >= DecisionLimits.COMMANDS) {
        return;
      }
      boolean committed =
          command.number() != NOT_STARTED && command.index() < traced.committedCommands();
      Entity entity = traced.program().entity(action.entity());
      Cascade cause = cascadeOf(command);
      List<Field> written =
          cause == null
              ? DeclaredWrites.fields(traced.program(), action, entity, inputNames(command))
              : DeclaredWrites.fields(traced.program(), cause);
      steps.add(new PlanStep(command, action, entity, written, committed));
      if (command.parent() == null && !disclosure.showsText(action)) {
        return;
      }
      for (ActionDeclaration.Step declared : action.then()) {
        ActionCall call = declared.call();
        boolean hidden = disclosure.hides(call.token());
        List<Trace.Command> started =
            children.getOrDefault(command.number(), List.of()).stream()
                .filter(child -> !hidden && call.equals(child.call()))
                .toList();
        started.forEach(this::add);
        if (hidden || (started.isEmpty() && !committed)) {
          add(unstarted(command, call));
        }
      }
      if (!action.cascades().isEmpty()) {
        addCascades(command, action, committed);
      }
    }

    /** All the commands of a cascade are children of its first delete. */
    private void addCascades(Trace.Command command, ActionDeclaration action, boolean committed) {
      List<Trace.Command> started =
          children.getOrDefault(command.number(), List.of()).stream()
              .filter(
                  child ->
                      cascadeOf(child) != null
                          && !disclosure.hides(requireNonNull(child.call()).token()))
              .toList();
      started.forEach(child -> listedCascades.add(requireNonNull(child.call()).token()));
      started.forEach(this::add);
      for (Cascade cascade : action.cascades()) {
        ActionCall call = cascade.call();
        if ((disclosure.hides(call.token()) || !committed) && listedCascades.add(call.token())) {
          add(unstarted(command, call));
        }
      }
    }

    private @Nullable Cascade cascadeOf(Trace.Command command) {
      return command.call() == null ? null : cascades.get(command.call().token());
    }

    private static Trace.Command unstarted(Trace.Command parent, ActionCall call) {
      return new Trace.Command(NOT_STARTED, parent.index(), call.action(), null, parent, call);
    }
  }
}
