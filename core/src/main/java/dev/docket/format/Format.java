package dev.docket.format;

import dev.docket.admission.cluster.ClusterJournal;
import dev.docket.admission.cluster.ClusterReceipt;
import dev.docket.admission.cluster.ClusterSeed;
import dev.docket.admission.cluster.ClusterState;
import dev.docket.deployment.Deployment;
import dev.docket.deployment.DeploymentJournal;
import dev.docket.deployment.DeploymentReceipt;
import dev.docket.deployment.DeploymentSeed;
import dev.docket.deployment.MigratedValues;
import dev.docket.effect.EffectEvent;
import dev.docket.effect.EffectState;
import dev.docket.instance.Instance;
import dev.docket.instance.InstanceEvent;
import dev.docket.log.EventCodec;
import dev.docket.record.ActionJournal;
import dev.docket.record.ActionReceipt;
import dev.docket.record.ActionSeed;
import java.util.List;

/** The stored format. Data written by a release opens in every later one. */
public final class Format {
  public static final int VERSION = 2;

  /** Every event, and every aggregate's snapshot. */
  public static final EventCodec CODEC =
      new EventCodec(
          List.of(
              ClusterSeed.class,
              ClusterJournal.Admitted.class,
              ClusterJournal.Resubmitted.class,
              ClusterJournal.Updated.class,
              ClusterJournal.Stopped.class,
              ClusterJournal.Deleted.class,
              ClusterReceipt.class,
              ClusterState.class,
              DeploymentSeed.class,
              DeploymentJournal.class,
              DeploymentReceipt.class,
              Deployment.Snapshot.class,
              MigratedValues.class,
              ActionSeed.class,
              ActionJournal.class,
              ActionReceipt.class,
              InstanceEvent.Created.class,
              InstanceEvent.Changed.class,
              InstanceEvent.Deleted.class,
              Instance.Snapshot.class,
              EffectEvent.Planned.class,
              EffectEvent.Leased.class,
              EffectEvent.Interrupted.class,
              EffectEvent.Delivered.class,
              EffectEvent.Deferred.class,
              EffectEvent.Failed.class,
              EffectEvent.Cancelled.class,
              EffectEvent.Retried.class,
              EffectEvent.Returned.class,
              EffectState.class));

  private Format() {}
}
