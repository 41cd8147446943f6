package dev.docket.internal.admission.cluster;

import dev.docket.internal.admission.cluster.ClusterCommand.AdmitGraph;
import dev.docket.internal.admission.cluster.ClusterCommand.ControlRun;
import dev.docket.internal.log.ReceiptKey;
import dev.docket.internal.log.ReceiptLookup;
import dev.docket.internal.log.writer.Snapshottable;
import java.util.Optional;
import org.axonframework.commandhandling.CommandHandler;
import org.axonframework.eventsourcing.EventSourcingHandler;
import org.axonframework.messaging.annotation.SourceId;
import org.axonframework.modelling.command.AggregateCreationPolicy;
import org.axonframework.modelling.command.AggregateIdentifier;
import org.axonframework.modelling.command.AggregateLifecycle;
import org.axonframework.modelling.command.CreationPolicy;
import org.jspecify.annotations.Nullable;

/**
 * One cluster's aggregate. It decides first and applies afterwards, so a refusal undoes nothing.
 * Receipts are looked up in their read model, so that the aggregate does not grow with its history.
 */
public final class Cluster implements Snapshottable {
  @AggregateIdentifier @Nullable String stream;
  private ClusterState state = ClusterState.NEW;

  /**
   * Cached for each run, since only a new run changes the size much and measuring a long input is
   * slow.
   */
  private long heapBytes;

  private long measuredRun = -1;

  @CommandHandler
  @CreationPolicy(AggregateCreationPolicy.CREATE_IF_MISSING)
  ClusterOutcome handle(AdmitGraph command, ReceiptLookup receipts, Cancellations cancellations) {
    return decideAndApply(command, receipts, cancellations);
  }

  /** An empty cluster has no run, but it still answers, and a delete uses up its key. */
  @CommandHandler
  @CreationPolicy(AggregateCreationPolicy.CREATE_IF_MISSING)
  ClusterOutcome handle(ControlRun command, ReceiptLookup receipts, Cancellations cancellations) {
    return decideAndApply(command, receipts, cancellations);
  }

  private ClusterOutcome decideAndApply(
      ClusterCommand command, ReceiptLookup receipts, Cancellations cancellations) {
    stream = command.aggregateId();
    Optional<ClusterReceipt> earlier =
        receipts
            .find(ReceiptKey.of(command.stream(), command.key()))
            .map(ClusterReceipt.class::cast);
    ClusterOutcome outcome =
        ClusterDecider.decide(state, command, earlier, cancellations.isCancelled(command));
    outcome.events().forEach(AggregateLifecycle::apply);
    return outcome;
  }

  @Override
  public ClusterState snapshot() {
    return state;
  }

  @Override
  public long heapBytes() {
    if (measuredRun != state.runs() || state.current() == null) {
      measuredRun = state.runs();
      heapBytes = Snapshottable.super.heapBytes();
    }
    return heapBytes;
  }

  @EventSourcingHandler
  void on(Object event, @SourceId String stream) {
    this.stream = stream;
    state = event instanceof ClusterState snapshot ? snapshot : state.after(event);
  }
}
