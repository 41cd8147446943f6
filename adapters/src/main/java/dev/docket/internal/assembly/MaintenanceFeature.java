package dev.docket.internal.assembly;

import dev.docket.error.ErrorCode;
import dev.docket.error.Problem;
import dev.docket.error.RefusedException;
import dev.docket.identity.Actor;
import dev.docket.identity.Roles;
import dev.docket.internal.log.proof.CheckpointSignatures;
import dev.docket.internal.log.proof.LogDamageException;
import dev.docket.internal.projection.engine.ProgressListener;
import dev.docket.internal.projection.engine.ReadSnapshot;
import dev.docket.internal.store.erasure.ErasureList;
import dev.docket.internal.support.Router;
import dev.docket.maintenance.GetJob;
import dev.docket.maintenance.Job;
import dev.docket.maintenance.ListErasures;
import dev.docket.maintenance.StartRebuild;
import dev.docket.maintenance.StartVerification;
import dev.docket.maintenance.TakeCheckpoint;
import dev.docket.maintenance.VerifyLog;
import dev.docket.port.EvidenceStore;
import dev.docket.proof.Checkpoint;
import dev.docket.proof.Verification;
import dev.docket.runtime.CheckpointKey;
import dev.docket.runtime.DocketSettings;
import java.io.OutputStream;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Wires up verification, checkpoints, rebuilds and export. These cover all logs and tenants. */
final class MaintenanceFeature implements AutoCloseable {
  private final DocketSettings settings;
  private final Logs logs;
  private final JobRunner jobs;

  MaintenanceFeature(DocketSettings settings, Logs logs, Router router) {
    this.settings = settings;
    this.logs = logs;
    jobs = new JobRunner(() -> logs.reach(DocketSettings.MAIN_LOG).engine().store());
    router.on(VerifyLog.class, this::verify);
    router.on(StartVerification.class, this::startVerification);
    router.on(StartRebuild.class, this::startRebuild);
    router.on(GetJob.class, this::job);
    router.on(TakeCheckpoint.class, this::checkpoint);
    router.on(ListErasures.class, this::erasures);
  }

  JobRunner jobs() {
    return jobs;
  }

  /** Refuses unless this node has every log, and each answers. */
  private MaintainedLogs all() {
    return new MaintainedLogs(
        logs.whole().stream().map(MaintainedLog::of).toList(),
        true,
        settings.adapter(EvidenceStore.class).orElse(null));
  }

  void export(Actor actor, OutputStream out) {
    actor.require(Roles.ADMIN);
    all().export(out);
  }

  private Verification verify(VerifyLog query) {
    checkVerifyRequest(query.actor(), query.checkpoint(), query.publicKey());
    return all().verify(query.checkpoint(), ProgressListener.NONE);
  }

  private Job startVerification(StartVerification command) {
    checkVerifyRequest(command.actor(), command.checkpoint(), command.publicKey());
    MaintainedLogs all = all();
    return jobs.start(
        "verify",
        all.events(),
        progress -> Optional.of(all.verify(command.checkpoint(), progress)));
  }

  private static void checkVerifyRequest(
      Actor actor, @Nullable Checkpoint checkpoint, @Nullable String key) {
    actor.require(Roles.ADMIN);
    if (checkpoint == null && key != null) {
      throw ErrorCode.REQUEST_INVALID.refusal("A publicKey needs a checkpoint to check.");
    }
    try {
      if (checkpoint != null) {
        CheckpointSignatures.requireSigned(checkpoint, key);
      }
    } catch (LogDamageException unsigned) {
      throw ErrorCode.REQUEST_INVALID.refusal(unsigned.finding().message());
    }
  }

  private Job startRebuild(StartRebuild command) {
    command.actor().require(Roles.ADMIN);
    MaintainedLogs all = all();
    Map<MaintainedLog, RebuildTask> tasks = new LinkedHashMap<>();
    for (MaintainedLog each : all.logs()) {
      LogAssembly log = logs.get(each.name());
      tasks.put(each, new RebuildTask(log.engine(), log.asyncModels(), command.projections()));
    }
    return jobs.start(
        "rebuild",
        all.events(),
        progress -> {
          tasks.forEach((log, task) -> task.run(all.share(log, progress)));
          return Optional.empty();
        });
  }

  private Job job(GetJob query) {
    query.actor().require(Roles.ADMIN);
    return jobs.find(query.jobId());
  }

  private ListErasures.Answer erasures(ListErasures query) {
    query.actor().require(Roles.ADMIN);
    return all().erasures();
  }

  private Checkpoint checkpoint(TakeCheckpoint query) {
    query.actor().require(Roles.ADMIN);
    Optional<CheckpointKey> given = settings.adapter(CheckpointKey.class);
    CheckpointKey key =
        given.orElseThrow(
            () -> ErrorCode.REQUEST_INVALID.refusal("Docket was given no CheckpointKey."));
    return all().checkpoint(key, settings.clock());
  }

  /**
   * Finishes the logs' own erasures, then repeats a list. One that fails does not stop the rest.
   */
  void repeatErasures(
      ListErasures.Answer list,
      TenantDirectory directory,
      Consumer<ErasureList.Result> done,
      BiConsumer<ListErasures.Erasure, Problem> failed) {
    for (LogAssembly log : logs.whole()) {
      ErasureList.requireMarks(list, log.engine().store().read(ReadSnapshot::program));
      log.finishErasures();
    }
    for (ListErasures.Erasure erasure : list.erasures()) {
      try {
        done.accept(
            directory
                .holderAmongAll(erasure.tenant())
                .map(log -> ErasureList.repeat(erasure, log.engine().store(), log.trusted()))
                .orElse(ErasureList.Result.NOT_IN_STORE));
      } catch (RefusedException refused) {
        failed.accept(erasure, refused.problem());
      }
    }
  }

  @Override
  public void close() {
    jobs.close();
  }
}
