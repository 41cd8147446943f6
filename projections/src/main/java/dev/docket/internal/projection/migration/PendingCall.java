package dev.docket.internal.projection.migration;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.docket.effect.EffectStatus;
import dev.docket.error.RefusedException;
import dev.docket.identity.Actor;
import dev.docket.internal.action.decision.Decision;
import dev.docket.internal.action.decision.context.ReturnScope;
import dev.docket.internal.action.decision.pipeline.CommandValidator;
import dev.docket.internal.action.state.State;
import dev.docket.internal.blueprint.expression.Expression;
import dev.docket.internal.blueprint.model.ActionCall;
import dev.docket.internal.blueprint.model.ActionDeclaration;
import dev.docket.internal.blueprint.model.EffectDeclaration;
import dev.docket.internal.blueprint.model.FieldType;
import dev.docket.internal.blueprint.model.Input;
import dev.docket.internal.deployment.Program;
import dev.docket.internal.deployment.Renames;
import dev.docket.internal.effect.EffectState;
import dev.docket.internal.json.Json;
import dev.docket.internal.projection.table.ColumnType;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * A command that an effect has yet to send, with the action and input names of the program that
 * planned it.
 *
 * @param unknown the inputs that wait for the effect's outcome, with the types that they had
 */
record PendingCall(Program planner, Decision.EvaluatedCall sent, Map<String, FieldType> unknown) {
  /** A placeholder for the instance id, which no deployment can make invalid. */
  private static final String ANY_ID = "any";

  /**
   * The calls that an effect may still make: its {@code send} and both returns until it has an
   * outcome, and then the return that is due.
   */
  static List<PendingCall> of(Program planner, EffectState state, Decision.PlannedEffect planned) {
    EffectDeclaration declared = declaration(planner, state);
    List<PendingCall> calls = new ArrayList<>();
    if (state.status() == EffectStatus.PENDING) {
      if (planned.send() != null) {
        calls.add(new PendingCall(planner, planned.send(), Map.of()));
      }
      evaluateReturn(planner, declared.onSuccess(), planned, "result", null).ifPresent(calls::add);
      if (!state.failureReturned()) {
        evaluateReturn(planner, declared.onFailure(), planned, "failure", null)
            .ifPresent(calls::add);
      }
    } else if (state.status() == EffectStatus.DELIVERED) {
      JsonNode result = state.progress().result(); // None if the reply must be fetched again.
      evaluateReturn(planner, declared.onSuccess(), planned, "result", result)
          .ifPresent(calls::add);
    } else {
      JsonNode failure = Json.tree(requireNonNull(state.progress().failure()));
      evaluateReturn(planner, declared.onFailure(), planned, "failure", failure)
          .ifPresent(calls::add);
    }
    return calls;
  }

  static EffectDeclaration declaration(Program planner, EffectState state) {
    return requireNonNull(planner.blueprint().actions().get(state.plan().action()))
        .effect(state.plan().name());
  }

  /**
   * Why a program would refuse this call regardless of the instance's state, or empty if it would
   * not.
   */
  Optional<String> refusalReason(Program program, String tenant, State state) {
    var renames = new Renames(planner, program);
    ActionDeclaration action = renames.action(sent.action()).orElse(null);
    if (action == null) {
      return Optional.of("The action is gone, and no renamedFrom names it.");
    }
    Set<String> names = new HashSet<>();
    for (var member : unknown.entrySet()) {
      String name = renames.input(sent.action(), member.getKey());
      Input input = action.inputs().get(name);
      if (input == null || !isAlike(member.getValue(), input.type())) {
        return Optional.of(name + " is no longer an input of its type.");
      }
      names.add(name);
    }
    return CommandValidator.firstViolation(
        program.blueprint(),
        Actor.system(tenant),
        renames.command(sent.action(), sent.id(), sent.payload()),
        names,
        state);
  }

  private static boolean isAlike(FieldType was, FieldType is) {
    if (was instanceof FieldType.ListOf old) {
      return is instanceof FieldType.ListOf list && isAlike(old.item(), list.item());
    }
    return !(is instanceof FieldType.ListOf)
        && (ColumnType.of(was) == ColumnType.of(is)
            || (was instanceof FieldType.Whole && is instanceof FieldType.Decimal));
  }

  /** Empty if there is no such return, or if it cannot be evaluated under any program. */
  private static Optional<PendingCall> evaluateReturn(
      Program planner,
      @Nullable ActionCall call,
      Decision.PlannedEffect planned,
      String variable,
      @Nullable JsonNode outcome) {
    if (call == null) {
      return Optional.empty();
    }
    Map<String, Expression> known = new TreeMap<>();
    Map<String, FieldType> unknown = new TreeMap<>();
    call.payload()
        .forEach(
            (name, value) -> {
              // A handle is checked against the uploads, which are not at hand here.
              if ((outcome == null || takesFiles(call.inputTypes().get(name)))
                  && reads(value, variable)) {
                unknown.put(name, requireNonNull(call.inputTypes().get(name)));
              } else {
                known.put(name, value);
              }
            });
    try {
      Decision.EvaluatedCall sent =
          ReturnScope.evaluate(
              new ActionCall(call.token(), call.action(), null, known, call.inputTypes()),
              requireNonNull(planned.scope()),
              variable,
              requireNonNullElse(outcome, Json.NODES.nullNode()));
      return Optional.of(
          new PendingCall(
              planner, new Decision.EvaluatedCall(sent.action(), ANY_ID, sent.payload()), unknown));
    } catch (RefusedException notEvaluable) {
      return Optional.empty();
    }
  }

  private static boolean takesFiles(@Nullable FieldType type) {
    return type != null && FieldType.File.in(type).findAny().isPresent();
  }

  private static boolean reads(Expression expression, String variable) {
    return expression.paths().stream()
        .anyMatch(path -> path.equals(variable) || path.startsWith(variable + "."));
  }
}
