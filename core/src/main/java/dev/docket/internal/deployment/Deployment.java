package dev.docket.internal.deployment;

import dev.docket.internal.log.StoredAs;
import dev.docket.internal.log.writer.Snapshottable;
import org.axonframework.eventsourcing.EventSourcingHandler;
import org.axonframework.messaging.annotation.SourceId;
import org.axonframework.modelling.command.AggregateIdentifier;
import org.axonframework.modelling.command.AggregateLifecycle;
import org.jspecify.annotations.Nullable;

/** The aggregate for the log's sequence of programs. There is one for all tenants. */
public final class Deployment implements Snapshottable {
  @AggregateIdentifier String stream = DeploymentJournal.STREAM.encode();
  private long generation;
  private String revision = "";

  /** All that a decision needs. The program itself is in its journal event. */
  @StoredAs("deployment.snapshot")
  public record Snapshot(long generation, String revision) {}

  /**
   * Admits a program that was planned against the generation before its own. One with the revision
   * in force changes nothing, and leaves only the receipt or, if it came from the server's file,
   * the seed.
   *
   * @param key null for the server's file, which needs no receipt
   */
  public void admit(DeploymentSeed seed, Program next, @Nullable String key, String fingerprint) {
    boolean changed = !seed.revision().equals(revision);
    if (next.generation() != generation + (changed ? 1 : 0)) {
      throw new IllegalStateException(
          "Generation " + next.generation() + " does not follow " + generation);
    }
    if (changed || seed.fromFile()) {
      AggregateLifecycle.apply(seed);
    }
    if (changed) {
      AggregateLifecycle.apply(
          new DeploymentJournal(
              next.generation(), seed.revision(), next.blueprint().source(), next.layout()));
    }
    if (key != null) {
      AggregateLifecycle.apply(
          new DeploymentReceipt(key, fingerprint, next.generation(), seed.revision()));
    }
  }

  @Override
  public Snapshot snapshot() {
    return new Snapshot(generation, revision);
  }

  @EventSourcingHandler
  void on(DeploymentJournal journal) {
    generation = journal.generation();
    revision = journal.revision();
  }

  @EventSourcingHandler
  void on(Snapshot snapshot, @SourceId String stream) {
    this.stream = stream;
    generation = snapshot.generation();
    revision = snapshot.revision();
  }
}
