package dev.docket.typed;

import dev.docket.action.ActionCommand;
import dev.docket.action.ActionRequest;
import dev.docket.action.ExecuteActions;
import dev.docket.identity.Actor;

/** One action on one instance, whose values are its payload. */
public interface TypedCommand extends TypedValues {
  /** For a request of several commands, or to add evidence or a version. */
  ActionCommand toCommand();

  /** The message that {@code Docket} and Axon's {@code CommandGateway} take. */
  default ExecuteActions by(Actor actor) {
    return new ExecuteActions(actor, ActionRequest.of(toCommand()));
  }

  /** As {@link #by(Actor)}, and safe to send again. */
  default ExecuteActions by(Actor actor, String idempotencyKey) {
    return new ExecuteActions(actor, ActionRequest.of(toCommand()).withKey(idempotencyKey));
  }
}
