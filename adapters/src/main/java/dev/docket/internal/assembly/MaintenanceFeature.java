package dev.docket.internal.assembly;

import dev.docket.error.ErrorCode;
import dev.docket.identity.Actor;
import dev.docket.identity.Roles;
import dev.docket.internal.log.HashChain;
import dev.docket.internal.log.LogEntry;
import dev.docket.internal.log.LogReader;
import dev.docket.internal.log.proof.CheckpointSignatures;
import dev.docket.internal.log.proof.LogDamageException;
import dev.docket.internal.projection.engine.AsyncReadModelRunner;
import dev.docket.internal.projection.engine.ProgressListener;
import dev.docket.internal.projection.engine.ReadSnapshot;
import dev.docket.internal.store.LogVerifier;
import dev.docket.internal.store.StoredLog;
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
import java.time.Clock;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HexFormat;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Wires up verification, checkpoints, rebuilds and export. These cover all tenants. */
final class MaintenanceFeature implements AutoCloseable {
  private final DocketSettings settings;
  private final Engine engine;
  private final AsyncReadModelRunner asyncModels;
  private final @Nullable EvidenceStore evidence;
  private final JobRunner jobs;

  MaintenanceFeature(
      DocketSettings settings, Engine engine, AsyncReadModelRunner asyncModels, Router router) {
    this.asyncModels = asyncModels;
    this.settings = settings;
    this.engine = engine;
    evidence = settings.adapter(EvidenceStore.class).orElse(null);
    jobs = new JobRunner(engine.store());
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

  void export(Actor actor, OutputStream out) {
    actor.require(Roles.ADMIN);
    long durable = engine.store().read(ReadSnapshot::position);
    engine
        .store()
        .runJob(
            connection -> {
              new StoredLog(connection, evidence).export(durable, out);
              return durable;
            });
  }

  private Verification verify(VerifyLog query) {
    checkVerifyRequest(query.actor(), query.checkpoint(), query.publicKey());
    return verify(query.checkpoint(), ProgressListener.NONE);
  }

  private Job startVerification(StartVerification command) {
    checkVerifyRequest(command.actor(), command.checkpoint(), command.publicKey());
    return jobs.start("verify", progress -> Optional.of(verify(command.checkpoint(), progress)));
  }

  private Verification verify(@Nullable Checkpoint checkpoint, ProgressListener progress) {
    return new LogVerifier(
            engine.store(),
            InstalledReadModels.SYNCHRONOUS,
            asyncModels.models(),
            evidence,
            progress)
        .verify(checkpoint);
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
    var rebuild = new RebuildTask(engine, asyncModels, command.projections());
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

  private ListErasures.Answer erasures(ListErasures query) {
    query.actor().require(Roles.ADMIN);
    return engine.store().runJob(job -> ErasureList.of(job, engine.programs()));
  }

  private Checkpoint checkpoint(TakeCheckpoint query) {
    query.actor().require(Roles.ADMIN);
    Optional<CheckpointKey> given = settings.adapter(CheckpointKey.class);
    CheckpointKey key =
        given.orElseThrow(
            () -> ErrorCode.REQUEST_INVALID.refusal("Docket was given no CheckpointKey."));
    return engine
        .store()
        .read(snapshot -> sign(key, snapshot.log(), snapshot.position(), settings.clock()));
  }

  static Checkpoint sign(CheckpointKey key, LogReader log, long position, Clock clock) {
    byte[] link = log.at(position).map(LogEntry::link).orElseGet(HashChain::origin);
    Instant now = clock.instant().truncatedTo(ChronoUnit.SECONDS);
    return CheckpointSignatures.sign(position, HexFormat.of().formatHex(link), now, key.keyPair());
  }

  @Override
  public void close() {
    jobs.close();
  }
}
