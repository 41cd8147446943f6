package dev.docket.internal.delivery.adapter;

import dev.docket.port.Delivery;
import dev.docket.port.Outcome;

/**
 * Sends a later action to this same Docket, which is how timers work. The writer commits the action
 * together with the effect's outcome.
 */
public final class ActionAdapter implements BuiltInAdapter {
  @Override
  public String name() {
    return "action@1";
  }

  @Override
  public Outcome deliver(Delivery delivery) {
    return new Outcome.Send();
  }
}
