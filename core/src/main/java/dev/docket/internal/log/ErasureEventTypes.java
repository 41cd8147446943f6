package dev.docket.internal.log;

import java.util.List;

/** The stored events of an erasure. */
public final class ErasureEventTypes implements EventTypes {
  @Override
  public List<Class<?>> types() {
    return List.of(ErasureEvent.Step.class, ErasureEvent.Completed.class);
  }
}
