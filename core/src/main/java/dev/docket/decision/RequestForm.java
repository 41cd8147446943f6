package dev.docket.decision;

import dev.docket.action.ActionCommand;
import dev.docket.blueprint.EffectiveBlueprint;
import dev.docket.identity.Actor;
import dev.docket.state.State;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Validates a command with only the first stages of a decision: the action, its roles and its
 * payload.
 */
public final class RequestForm {
  private RequestForm() {}

  /**
   * Why the program would refuse the command, whatever the state of its instance.
   *
   * @param unknown inputs whose values are not known yet, and which the payload therefore lacks
   */
  public static Optional<String> fault(
      EffectiveBlueprint program,
      Actor actor,
      ActionCommand command,
      Set<String> unknown,
      State state) {
    var circumstances = new Circumstances(actor, Instant.EPOCH, () -> "new", Advice.NONE);
    var order =
        new Submission.Order(command.action(), command.id(), null, command.payload(), Map.of());
    try {
      Invocation invocation =
          Invocation.sent(new Proceeding(program, circumstances, state, Trace.OFF, null), 0, order);
      RoleStage.check(invocation);
      var reader = new PayloadReader(invocation);
      reader.read();
      return reader.faults().stream()
          .filter(fault -> !unknown.contains(fault.field()))
          .map(FieldFault::message)
          .findFirst();
    } catch (Refusal refusal) {
      return Optional.of(refusal.problem().message());
    }
  }
}
