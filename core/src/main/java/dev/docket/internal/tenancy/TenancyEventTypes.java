package dev.docket.internal.tenancy;

import dev.docket.internal.log.EventTypes;
import java.util.List;

/** The stored events of logs' names and tenants' places. */
public final class TenancyEventTypes implements EventTypes {

  @Override
  public List<Class<?>> types() {
    return List.of(
        Membership.Named.class,
        Membership.Added.class,
        Placement.Placed.class,
        Holding.Held.class,
        Holding.Released.class);
  }
}
