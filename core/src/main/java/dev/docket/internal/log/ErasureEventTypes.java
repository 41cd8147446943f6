package dev.docket.internal.log;

import java.util.List;

/** The stored events of erasures and of tenants' removals. */
public final class ErasureEventTypes implements EventTypes {
  @Override
  public List<Class<?>> types() {
    return List.of(
        ErasureEvent.Step.class,
        ErasureEvent.Completed.class,
        RemovalEvent.Started.class,
        RemovalEvent.Completed.class);
  }
}
