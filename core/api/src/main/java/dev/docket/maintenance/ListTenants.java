package dev.docket.maintenance;

import dev.docket.api.Query;
import dev.docket.identity.Actor;
import java.util.List;

/** Lists every tenant with the log that holds it. */
public record ListTenants(Actor actor) implements Query<ListTenants.Answer> {

  /** In the order of their names. */
  public record Answer(List<Entry> tenants) {}

  /** The log of {@code docket.db} is {@code main}. */
  public record Entry(String tenant, String log) {}
}
