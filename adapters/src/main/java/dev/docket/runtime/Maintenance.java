package dev.docket.runtime;

import dev.docket.api.Router;
import dev.docket.error.ErrorCode;
import dev.docket.identity.Actor;
import dev.docket.identity.Roles;
import dev.docket.jdbc.LogVerifier;
import dev.docket.jdbc.StoredLog;
import dev.docket.maintenance.GetJob;
import dev.docket.maintenance.Job;
import dev.docket.maintenance.StartRebuild;
import dev.docket.maintenance.StartVerification;
import dev.docket.maintenance.TakeCheckpoint;
import dev.docket.maintenance.VerifyLog;
import dev.docket.port.EvidenceStore;
import dev.docket.proof.Checkpoint;
import dev.docket.proof.Damage;
import dev.docket.proof.Verification;
import dev.docket.readmodel.Progress;
import dev.docket.readmodel.Snapshot;
import dev.docket.readmodel.TrailingModels;
import java.io.OutputStream;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Wires up verification, checkpoints, rebuilds and export. These cover all tenants. */
final class Maintenance implements AutoCloseable {
  private final DocketSettings settings;
  private final Engine engine;
  private final TrailingModels trailing;
  private final @Nullable EvidenceStore evidence;
  private final Jobs jobs;

  Maintenance(DocketSettings settings, Engine engine, TrailingModels trailing, Router router) {
    this.trailing = trailing;
    this.settings = settings;
    this.engine = engine;
    evidence = settings.adapters(EvidenceStore.class).stream().findFirst().orElse(null);
    jobs = new Jobs(engine.store());
    router.on(VerifyLog.class, this::verify);
    router.on(StartVerification.class, this::startVerification);
    router.on(StartRebuild.class, this::startRebuild);
    router.on(GetJob.class, this::job);
    router.on(TakeCheckpoint.class, this::checkpoint);
  }

  void export(Actor actor, OutputStream out) {
    actor.require(Roles.ADMIN);
    long durable = engine.store().read(Snapshot::position);
    engine
        .store()
        .work(
            workshop -> {
              new StoredLog(workshop, evidence).export(durable, out);
              return durable;
            });
  }

  private Verification verify(VerifyLog query) {
    admit(query.actor(), query.checkpoint(), query.publicKey());
    return verify(query.checkpoint(), Progress.NONE);
  }

  private Job startVerification(StartVerification command) {
    admit(command.actor(), command.checkpoint(), command.publicKey());
    return jobs.start("verify", progress -> Optional.of(verify(command.checkpoint(), progress)));
  }

  private Verification verify(@Nullable Checkpoint checkpoint, Progress progress) {
    return new LogVerifier(
            engine.store(), DocketRuntime.MODELS, trailing.models(), evidence, progress)
        .verify(checkpoint);
  }

  private static void admit(Actor actor, @Nullable Checkpoint checkpoint, @Nullable String key) {
    actor.require(Roles.ADMIN);
    if (checkpoint == null && key != null) {
      throw ErrorCode.REQUEST_INVALID.refusal("A publicKey needs a checkpoint to check.");
    }
    try {
      if (checkpoint != null) {
        checkpoint.requireSigned(key);
      }
    } catch (Damage unsigned) {
      throw ErrorCode.REQUEST_INVALID.refusal(unsigned.finding().message());
    }
  }

  private Job startRebuild(StartRebuild command) {
    command.actor().require(Roles.ADMIN);
    var rebuild = new Rebuild(engine, trailing, command.projections());
    return jobs.start(
        "rebuild",
        progress -> {
          rebuild.run(progress);
          return Optional.empty();
        });
  }

  private Job job(GetJob query) {
    query.actor().require(Roles.ADMIN);
    return jobs.find(query.jobId());
  }

  private Checkpoint checkpoint(TakeCheckpoint query) {
    query.actor().require(Roles.ADMIN);
    CheckpointKey key =
        settings.adapters(CheckpointKey.class).stream()
            .findFirst()
            .orElseThrow(
                () -> ErrorCode.REQUEST_INVALID.refusal("Docket was given no CheckpointKey."));
    return engine
        .store()
        .read(snapshot -> key.sign(snapshot.log(), snapshot.position(), settings.clock()));
  }

  @Override
  public void close() {
    jobs.close();
  }
}
