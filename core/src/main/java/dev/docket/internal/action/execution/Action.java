package dev.docket.internal.action.execution;

import dev.docket.action.Status;
import dev.docket.internal.action.record.ActionJournal;
import dev.docket.internal.action.record.ActionReceipt;
import dev.docket.internal.action.record.ActionSeed;
import dev.docket.internal.log.StreamId;
import org.axonframework.eventsourcing.EventSourcingHandler;
import org.axonframework.messaging.annotation.SourceId;
import org.axonframework.modelling.command.AggregateIdentifier;
import org.axonframework.modelling.command.AggregateLifecycle;
import org.jspecify.annotations.Nullable;

/** One record. Each attempt adds a seed and a journal, and only a partial record takes another. */
public final class Action {
  /** Resuming is bounded, so that no record grows without end. */
  static final int MAX_ATTEMPTS = 100;

  private static final String KIND = "action";

  @AggregateIdentifier private @Nullable String stream;
  private int attempts;
  private int committedCommands;
  private boolean complete;
  private boolean hasReceipt;

  /** For Axon. */
  Action() {}

  public Action(StreamId stream) {
    this.stream = stream.encode();
  }

  public static StreamId stream(String tenant, String recordId) {
    return StreamId.of(KIND, tenant, recordId);
  }

  /** Starts an attempt, whose instance events follow. */
  public void begin(ActionSeed seed) {
    if (complete || seed.request().first() != committedCommands || attempts == MAX_ATTEMPTS) {
      throw new IllegalStateException(
          "Attempt " + attempts + " of " + stream + " does not go on from where the record stands");
    }
    AggregateLifecycle.apply(seed);
  }

  /** Ends the attempt. The key is used up by the first one that commits anything. */
  public void conclude(ActionJournal journal, @Nullable ActionReceipt receipt) {
    AggregateLifecycle.apply(journal);
    if (receipt != null && !hasReceipt && !journal.results().isEmpty()) {
      AggregateLifecycle.apply(receipt);
    }
  }

  @EventSourcingHandler
  void on(ActionSeed seed, @SourceId String stream) {
    this.stream = stream;
    attempts++;
  }

  @EventSourcingHandler
  void on(ActionJournal journal) {
    committedCommands += journal.results().size();
    complete = journal.status() == Status.COMMITTED || committedCommands == 0;
  }

  @EventSourcingHandler
  void on(ActionReceipt receipt) {
    hasReceipt = true;
  }
}
