package dev.docket.api;

import dev.docket.identity.Actor;
import org.axonframework.commandhandling.RoutingKey;

/**
 * A request that may append to the log. An application sends it through its {@code CommandGateway}.
 */
public interface Command<R> extends Request<R> {
  /** Its tenant, whose commits have one order and so are quickest on one node. */
  @RoutingKey
  default String routingKey() {
    Actor actor = actor();
    // A command without an actor must reach a node to be refused.
    return actor == null ? "" : actor.tenant();
  }
}
