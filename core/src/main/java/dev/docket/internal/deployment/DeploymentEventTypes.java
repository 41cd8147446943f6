package dev.docket.internal.deployment;

import dev.docket.internal.log.EventTypes;
import java.util.List;

/** The stored events and snapshots of deployments and their migrations. */
public final class DeploymentEventTypes implements EventTypes {
  @Override
  public List<Class<?>> types() {
    return List.of(
        DeploymentSeed.class,
        DeploymentJournal.class,
        DeploymentReceipt.class,
        Deployment.Snapshot.class,
        AttemptEvent.Prepared.class,
        AttemptEvent.Aborted.class,
        MigratedValues.class);
  }
}
