package dev.docket.internal.projection.migration;

import dev.docket.identity.Actor;
import dev.docket.internal.blueprint.LinkResult;
import dev.docket.internal.blueprint.model.EffectiveBlueprint;
import org.jspecify.annotations.Nullable;

/** A linked program that someone asks to deploy, with the terms of their request. */
record DeploymentCandidate(
    Actor actor,
    LinkResult.Linked linked,
    boolean dryRun,
    @Nullable Long ifGeneration,
    @Nullable String key,
    String fingerprint) {
  EffectiveBlueprint blueprint() {
    return linked.program();
  }

  /** Only the server's own file comes without a key. */
  boolean fromFile() {
    return key == null && !dryRun;
  }
}
