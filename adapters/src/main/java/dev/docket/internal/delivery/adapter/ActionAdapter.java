package dev.docket.internal.delivery.adapter;

import dev.docket.link.Installed;
import dev.docket.port.Delivery;
import dev.docket.port.EffectAdapter;
import dev.docket.port.Outcome;
import java.util.List;

/**
 * Sends a later action to this same Docket, which is how timers work. The writer commits the action
 * together with the effect's outcome.
 */
public final class ActionAdapter implements EffectAdapter {
  @Override
  public String name() {
    return "action@1";
  }

  @Override
  public Installed.EffectAdapter declaration() {
    return new Installed.EffectAdapter(false, true, List.of(), List.of());
  }

  @Override
  public Outcome deliver(Delivery delivery) {
    return new Outcome.Send();
  }
}
