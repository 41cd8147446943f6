package dev.docket.internal.admission.cluster;

import dev.docket.internal.log.EventTypes;
import java.util.List;

/** The stored events and snapshots of a cluster. */
public final class ClusterEventTypes implements EventTypes {
  @Override
  public List<Class<?>> types() {
    return List.of(
        ClusterSeed.class,
        ClusterJournal.Admitted.class,
        ClusterJournal.Resubmitted.class,
        ClusterJournal.Updated.class,
        ClusterJournal.Stopped.class,
        ClusterJournal.Deleted.class,
        ClusterReceipt.class,
        ClusterState.class);
  }
}
