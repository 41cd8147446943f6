package dev.docket.internal.log;

import dev.docket.internal.action.instance.Instance;
import dev.docket.internal.action.instance.InstanceEvent;
import dev.docket.internal.action.record.ActionJournal;
import dev.docket.internal.action.record.ActionReceipt;
import dev.docket.internal.action.record.ActionSeed;
import dev.docket.internal.admission.cluster.ClusterJournal;
import dev.docket.internal.admission.cluster.ClusterReceipt;
import dev.docket.internal.admission.cluster.ClusterSeed;
import dev.docket.internal.admission.cluster.ClusterState;
import dev.docket.internal.deployment.Deployment;
import dev.docket.internal.deployment.DeploymentJournal;
import dev.docket.internal.deployment.DeploymentReceipt;
import dev.docket.internal.deployment.DeploymentSeed;
import dev.docket.internal.deployment.MigratedValues;
import dev.docket.internal.effect.EffectEvent;
import dev.docket.internal.effect.EffectState;
import java.util.List;

/** The stored format. Data written by a release opens in every later one. */
public final class LogFormat {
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

  private LogFormat() {}
}
