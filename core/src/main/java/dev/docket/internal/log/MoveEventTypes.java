package dev.docket.internal.log;

import java.util.List;

/** The stored events of a tenant's move. */
public final class MoveEventTypes implements EventTypes {

  @Override
  public List<Class<?>> types() {
    return MoveEvent.TYPES;
  }
}
