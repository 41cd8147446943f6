package dev.docket.internal.effect;

import dev.docket.internal.log.EventTypes;
import java.util.List;

/** The stored events and snapshots of an effect. */
public final class EffectEventTypes implements EventTypes {
  @Override
  public List<Class<?>> types() {
    return List.of(
        EffectEvent.Planned.class,
        EffectEvent.Leased.class,
        EffectEvent.Interrupted.class,
        EffectEvent.Delivered.class,
        EffectEvent.Deferred.class,
        EffectEvent.Failed.class,
        EffectEvent.Cancelled.class,
        EffectEvent.Retried.class,
        EffectEvent.Returned.class,
        EffectEvent.Erased.class,
        EffectState.class);
  }
}
