package dev.docket.deployment;

import dev.docket.api.Query;
import dev.docket.identity.Actor;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Every deployment, oldest first. For an admin or an auditor. */
public record ListDeployments(Actor actor) implements Query<ListDeployments.Result> {

  /** Every deployment, oldest first. */
  public record Result(List<Entry> deployments) {}

  /** Who put what in force, and when. Only an admin is told of an actor from another tenant. */
  public record Entry(
      long generation,
      String revision,
      long position,
      Instant at,
      @Nullable String actor,
      BlueprintDiff diff) {}
}
