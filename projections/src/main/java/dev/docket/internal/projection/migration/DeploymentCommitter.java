package dev.docket.internal.projection.migration;

import dev.docket.deployment.DeploymentResult;
import dev.docket.internal.deployment.AttemptEvent;
import dev.docket.internal.deployment.CopyDeployments;
import dev.docket.internal.deployment.DeployProgram;
import dev.docket.internal.deployment.Deployment;
import dev.docket.internal.deployment.DeploymentAttempts;
import dev.docket.internal.deployment.DeploymentJournal;
import dev.docket.internal.deployment.DeploymentReceipt;
import dev.docket.internal.deployment.DeploymentRefusals;
import dev.docket.internal.deployment.MigrationPart;
import dev.docket.internal.deployment.Program;
import dev.docket.internal.deployment.RecordMigratedValues;
import dev.docket.internal.json.JsonWeight;
import dev.docket.internal.log.ReceiptKey;
import dev.docket.internal.log.ReceiptLookup;
import dev.docket.internal.log.writer.AggregateRepositories;
import dev.docket.internal.log.writer.WriterCommand;
import dev.docket.internal.log.writer.WriterGateway;
import dev.docket.internal.projection.engine.JobConnection;
import dev.docket.internal.projection.engine.ReadModelCatalog;
import dev.docket.internal.projection.engine.WriterReadModels;
import dev.docket.internal.projection.migration.DeploymentStep.Kind;
import dev.docket.internal.projection.receipt.ReceiptIndex;
import dev.docket.internal.projection.tenancy.DirectoryModel;
import dev.docket.internal.projection.tenancy.DirectoryReader;
import dev.docket.internal.support.Faults;
import java.time.Clock;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The parts of a deployment that run in one log's writer, each in one unit of work. They switch the
 * read models, and have the {@link Deployment} and {@link DeploymentAttempts} aggregates record it.
 */
final class DeploymentCommitter {
  private final WriterGateway writer;
  private final WriterReadModels models;
  private final Clock clock;

  private record Pause(CompletableFuture<Boolean> end) implements WriterCommand<Boolean> {
    @Override
    public String tenant() {
      return "";
    }

    /** The other tenants would otherwise get as much time back, and the lag would stay. */
    @Override
    public boolean isCharged() {
      return false;
    }
  }

  DeploymentCommitter(
      WriterGateway writer,
      WriterReadModels models,
      AggregateRepositories aggregates,
      Clock clock) {
    this.writer = writer;
    this.models = models;
    this.clock = clock;
    aggregates.subscribe(Deployment.class);
    aggregates.subscribe(DeploymentAttempts.class);
    aggregates.subscribe(MigrationPart.class);
    writer.handle(DeploymentStep.class, step -> step.work().get());
    writer.handle(Pause.class, pause -> pause.end().join());
  }

  /**
   * Appends migrated values, unless the connection has lost its rebuild lock: another attempt may
   * have taken the migration over, and stale values must not follow its own.
   */
  void append(JobConnection lock, RecordMigratedValues part) {
    run(
        Kind.APPEND,
        () -> {
          lock.requireLock();
          appendNow(part);
        });
  }

  /** On the writer's thread. */
  void appendNow(RecordMigratedValues part) {
    writer.handleNow(part);
  }

  /** Has the writer wait, from its next turn until the result is run or a second has passed. */
  Runnable pauseWriter() {
    var end = new CompletableFuture<Boolean>().completeOnTimeout(false, 1, TimeUnit.SECONDS);
    var unused = writer.send(new Pause(end));
    return () -> end.complete(true);
  }

  /** Records a request for the program that is in force. */
  DeploymentResult confirm(DeploymentCandidate candidate, Program current) {
    return commit(candidate, current, current, () -> {});
  }

  /**
   * Puts a prepared program in force, and returns once that is durable.
   *
   * @param attempt the one that further logs have prepared for, or null if there are none
   */
  DeploymentResult commit(
      DeploymentCandidate candidate,
      Preparation preparation,
      DeploymentLogs logs,
      @Nullable String attempt) {
    Program next = preparation.program();
    return commit(
        candidate,
        preparation.base(),
        next,
        () -> {
          models.flush();
          logs.requireComplete(
              new DirectoryReader(models.sql(), models.catalog().version(DirectoryModel.MODEL)));
          if (attempt != null) {
            requireUndecided(preparation, attempt);
          }
          models.install(next, preparation.finish());
        });
  }

  /** Checks the last events, keeps the new tables, and takes no writes until it is settled. */
  void promise(Preparation preparation, String attempt) {
    String revision = preparation.program().blueprint().revision();
    run(
        Kind.PROMISE,
        () -> {
          DeploymentRefusals.requireGeneration(
              preparation.base().generation(), models.program().generation());
          requireUndecided(preparation, attempt);
          models.prepare(new ReadModelCatalog.Prepared(attempt, revision, preparation.finish()));
          record(new AttemptEvent.Prepared(attempt, revision));
        });
  }

  /** Ends an attempt at a generation for good, unless the log has reached that generation. */
  void abort(long generation, String attempt) {
    run(
        Kind.ABORT,
        () -> {
          if (models.program().generation() + 1 != generation
              || AttemptEvent.isAborted(models.log(), generation, attempt)) {
            return;
          }
          ReadModelCatalog.Prepared prepared = models.catalog().prepared();
          if (prepared != null && prepared.attempt().equals(attempt)) {
            models.prepare(null);
          }
          record(new AttemptEvent.Aborted(attempt));
        });
  }

  /**
   * Puts in force what {@code main} has decided, unless another node has acted since the catalog
   * was read.
   *
   * @param next the program of the last deployment
   * @param tables runs in the writer, and gives that program's new tables
   */
  void copy(
      ReadModelCatalog read,
      List<CopyDeployments.Decided> deployments,
      Program next,
      Supplier<Map<String, ReadModelCatalog.Pointer>> tables) {
    run(
        Kind.COPY,
        () -> {
          if (models.catalog().isDeployedAs(read)) {
            models.install(next, tables.get());
            writer.handleNow(new CopyDeployments(deployments));
          }
        });
  }

  private DeploymentResult commit(
      DeploymentCandidate candidate, Program base, Program next, Runnable install) {
    // The program is held twice: as its source and as it was linked.
    long heapBytes = 2 * JsonWeight.heapBytes(next.blueprint().source());
    return (DeploymentResult)
        Faults.await(
            writer.send(
                new DeploymentStep(
                    Kind.COMMIT, () -> commitNow(candidate, base, next, install), heapBytes)));
  }

  /** Repeats the idempotency lookup and the compare-and-set, before it changes anything. */
  private DeploymentResult commitNow(
      DeploymentCandidate candidate, Program base, Program next, Runnable install) {
    Optional<DeploymentResult> duplicate =
        storedResult(ReceiptIndex.in(models), candidate.key(), candidate.fingerprint());
    if (duplicate.isPresent()) {
      return duplicate.get();
    }
    Program current = models.program();
    DeploymentRefusals.requireGeneration(base.generation(), current.generation());
    String revision = candidate.blueprint().revision();
    // Nodes that start together with the same file deploy it once.
    if (candidate.fromFile() && DeploymentHistory.isLastFile(models.log(), revision)) {
      return new DeploymentResult(current.generation(), current.blueprint().revision(), false);
    }
    install.run();
    return writer.handleNow(
        new DeployProgram(
            candidate.actor(),
            clock.instant().truncatedTo(ChronoUnit.MICROS),
            next.generation(),
            revision,
            next.blueprint().source(),
            next.layout(),
            candidate.key(),
            candidate.fingerprint()));
  }

  private void requireUndecided(Preparation preparation, String attempt) {
    preparation.requireLock();
    if (AttemptEvent.isAborted(models.log(), preparation.program().generation(), attempt)) {
      throw DeploymentRefusals.aborted();
    }
  }

  private void record(AttemptEvent event) {
    writer.handleNow(new DeploymentAttempts.Append(models.program().generation() + 1, event));
  }

  private void run(Kind kind, Runnable work) {
    Supplier<Boolean> step =
        () -> {
          work.run();
          return true;
        };
    Faults.await(writer.send(new DeploymentStep(kind, step, 0)));
  }

  /** What an earlier request with this idempotency key was answered, if there was one. */
  static Optional<DeploymentResult> storedResult(
      ReceiptLookup receipts, @Nullable String key, String fingerprint) {
    return Optional.ofNullable(key)
        .flatMap(given -> receipts.find(ReceiptKey.of(DeploymentJournal.STREAM, given)))
        .map(receipt -> ((DeploymentReceipt) receipt.requireFingerprint(fingerprint)).result());
  }
}
