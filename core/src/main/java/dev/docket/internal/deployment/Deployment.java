package dev.docket.internal.deployment;

import dev.docket.deployment.DeploymentResult;
import dev.docket.internal.log.StoredAs;
import dev.docket.internal.log.writer.Snapshottable;
import org.axonframework.commandhandling.CommandHandler;
import org.axonframework.eventsourcing.EventSourcingHandler;
import org.axonframework.messaging.annotation.SourceId;
import org.axonframework.modelling.command.AggregateCreationPolicy;
import org.axonframework.modelling.command.AggregateIdentifier;
import org.axonframework.modelling.command.AggregateLifecycle;
import org.axonframework.modelling.command.CreationPolicy;

/** The aggregate for the log's sequence of programs. There is one for all tenants. */
public final class Deployment implements Snapshottable {
  @AggregateIdentifier String stream = DeploymentJournal.STREAM.encode();
  private long generation;
  private String revision = "";

  /** All that a decision needs. The program itself is in its journal event. */
  @StoredAs("deployment.snapshot")
  public record Snapshot(long generation, String revision) {}

  /**
   * A program with the revision in force changes nothing. It leaves only its receipt or, if it came
   * from the server's file, its seed.
   *
   * @throws IllegalStateException if the command's generation does not follow the log's
   */
  @CommandHandler
  @CreationPolicy(AggregateCreationPolicy.CREATE_IF_MISSING)
  DeploymentResult handle(DeployProgram command) {
    boolean changed = !command.revision().equals(revision);
    long next = generation + (changed ? 1 : 0);
    requireNext(command.generation(), next);
    String key = command.key();
    if (changed || key == null) {
      AggregateLifecycle.apply(
          new DeploymentSeed(command.actor(), command.at(), command.revision(), key == null));
    }
    if (changed) {
      AggregateLifecycle.apply(
          new DeploymentJournal(next, command.revision(), command.blueprint(), command.layout()));
    }
    if (key != null) {
      AggregateLifecycle.apply(
          new DeploymentReceipt(key, command.fingerprint(), next, command.revision()));
    }
    return new DeploymentResult(next, command.revision(), false);
  }

  @CommandHandler
  @CreationPolicy(AggregateCreationPolicy.CREATE_IF_MISSING)
  long handle(CopyDeployments command) {
    for (CopyDeployments.Decided decided : command.deployments()) {
      requireNext(decided.journal().generation(), generation + 1);
      AggregateLifecycle.apply(decided.seed());
      AggregateLifecycle.apply(decided.journal());
    }
    return generation;
  }

  private void requireNext(long given, long next) {
    if (given != next) {
      throw new IllegalStateException("Generation " + given + " does not follow " + generation);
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
