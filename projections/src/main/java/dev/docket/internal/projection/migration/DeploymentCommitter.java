package dev.docket.internal.projection.migration;

import dev.docket.deployment.DeploymentResult;
import dev.docket.internal.deployment.DeployProgram;
import dev.docket.internal.deployment.Deployment;
import dev.docket.internal.deployment.DeploymentJournal;
import dev.docket.internal.deployment.DeploymentReceipt;
import dev.docket.internal.deployment.DeploymentRefusals;
import dev.docket.internal.deployment.MigrationPart;
import dev.docket.internal.deployment.Program;
import dev.docket.internal.deployment.RecordMigratedValues;
import dev.docket.internal.json.JsonWeight;
import dev.docket.internal.log.ReceiptKey;
import dev.docket.internal.log.ReceiptLookup;
import dev.docket.internal.log.StreamId;
import dev.docket.internal.log.writer.AggregateRepositories;
import dev.docket.internal.log.writer.WriterCommand;
import dev.docket.internal.log.writer.WriterGateway;
import dev.docket.internal.projection.engine.ReadModelRebuild;
import dev.docket.internal.projection.engine.WriterReadModels;
import dev.docket.internal.projection.receipt.ReceiptIndex;
import dev.docket.internal.support.Faults;
import java.time.Clock;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The part of a deployment that runs in the writer. In one unit of work it repeats the idempotency
 * lookup and the compare-and-set, switches the read models to the new program, and has the {@link
 * Deployment} aggregate record it.
 */
final class DeploymentCommitter {
  private final WriterGateway writer;
  private final WriterReadModels models;
  private final Clock clock;

  private record Commit(DeploymentCandidate candidate, Program base, Program next, Runnable install)
      implements WriterCommand<DeploymentResult> {
    @Override
    public String tenant() {
      return "";
    }

    /** The program is held twice: as its source and as it was linked. */
    @Override
    public long heapBytes() {
      return 2 * JsonWeight.heapBytes(next.blueprint().source());
    }
  }

  private record Append(ReadModelRebuild rebuild, RecordMigratedValues part)
      implements WriterCommand<StreamId> {
    @Override
    public String tenant() {
      return "";
    }
  }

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
    aggregates.subscribe(MigrationPart.class);
    writer.handle(Commit.class, this::handle);
    writer.handle(Pause.class, pause -> pause.end().join());
    writer.handle(
        Append.class,
        append -> {
          append.rebuild().requireLock();
          return writer.handleNow(append.part());
        });
  }

  /**
   * Appends migrated values, unless the rebuild has lost its lock: another attempt may have taken
   * the migration over, and stale values must not follow its own.
   */
  void append(ReadModelRebuild rebuild, RecordMigratedValues part) {
    Faults.await(writer.send(new Append(rebuild, part)));
  }

  /** Has the writer wait, from its next turn until the result is run or a second has passed. */
  Runnable pauseWriter() {
    var end = new CompletableFuture<Boolean>().completeOnTimeout(false, 1, TimeUnit.SECONDS);
    var unused = writer.send(new Pause(end));
    return () -> end.complete(true);
  }

  /**
   * Makes {@code next} follow {@code base}, and returns once that is durable.
   *
   * @param install runs in the writer, and switches the read models. If it refuses, it has written
   *     only to tables that are about to be dropped
   */
  DeploymentResult commit(
      DeploymentCandidate candidate, Program base, Program next, Runnable install) {
    return Faults.await(writer.send(new Commit(candidate, base, next, install)));
  }

  private DeploymentResult handle(Commit commit) {
    DeploymentCandidate candidate = commit.candidate();
    Optional<DeploymentResult> duplicate =
        storedResult(ReceiptIndex.in(models), candidate.key(), candidate.fingerprint());
    if (duplicate.isPresent()) {
      return duplicate.get();
    }
    Program current = models.program();
    DeploymentRefusals.requireGeneration(commit.base().generation(), current.generation());
    String revision = candidate.blueprint().revision();
    // Nodes that start together with the same file deploy it once.
    if (candidate.fromFile() && DeploymentHistory.isLastFile(models.log(), revision)) {
      return new DeploymentResult(current.generation(), current.blueprint().revision(), false);
    }
    commit.install().run();
    Program next = commit.next();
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

  /** What an earlier request with this idempotency key was answered, if there was one. */
  static Optional<DeploymentResult> storedResult(
      ReceiptLookup receipts, @Nullable String key, String fingerprint) {
    return Optional.ofNullable(key)
        .flatMap(given -> receipts.find(ReceiptKey.of(DeploymentJournal.STREAM, given)))
        .map(receipt -> ((DeploymentReceipt) receipt.requireFingerprint(fingerprint)).result());
  }
}
