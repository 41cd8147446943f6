package dev.docket.internal.log;

import java.util.List;

/** The stored event of upgrades. */
public final class FormatEventTypes implements EventTypes {
  @Override
  public List<Class<?>> types() {
    return List.of(FormatRaised.class);
  }
}
