package dev.docket.internal.action.decision.pipeline;

import dev.docket.action.ActionCommand;
import dev.docket.identity.Actor;
import dev.docket.internal.action.decision.DecisionInputs;
import dev.docket.internal.action.decision.ExternalChecks;
import dev.docket.internal.action.decision.Submission;
import dev.docket.internal.action.decision.Trace;
import dev.docket.internal.action.decision.context.DecisionContext;
import dev.docket.internal.action.decision.context.Invocation;
import dev.docket.internal.action.decision.context.StageRefusal;
import dev.docket.internal.action.state.State;
import dev.docket.internal.blueprint.expression.LanguageVersion;
import dev.docket.internal.blueprint.model.EffectiveBlueprint;
import dev.docket.internal.json.Json;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Validates a command with only the first stages of a decision: the action, its roles and its
 * payload.
 */
public final class CommandValidator {
  private CommandValidator() {}

  /**
   * Why the program would refuse the command, whatever the state of its instance.
   *
   * @param unknown inputs whose values are not known yet, and which the payload therefore lacks
   */
  public static Optional<String> firstViolation(
      EffectiveBlueprint program,
      Actor actor,
      ActionCommand command,
      Set<String> unknown,
      State state) {
    var inputs =
        new DecisionInputs(
            actor, Instant.EPOCH, () -> "new", ExternalChecks.NONE, LanguageVersion.LATEST, true);
    var submitted =
        new Submission.Command(
            command.action(), command.id(), null, Json.tree(command.payload()), Map.of());
    try {
      Invocation invocation =
          ActionStage.start(
              new DecisionContext(program, inputs, state, Trace.OFF, null), 0, submitted);
      RoleStage.check(invocation);
      var reader = new PayloadReader(invocation);
      reader.read();
      return reader.violations().stream()
          .filter(violation -> !unknown.contains(violation.field()))
          .map(FieldViolation::message)
          .findFirst();
    } catch (StageRefusal refusal) {
      return Optional.of(refusal.problem().message());
    }
  }
}
