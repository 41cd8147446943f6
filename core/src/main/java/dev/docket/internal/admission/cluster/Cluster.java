package dev.docket.internal.admission.cluster;

import dev.docket.internal.log.writer.Snapshottable;
import java.util.Optional;
import org.axonframework.eventsourcing.EventSourcingHandler;
import org.axonframework.messaging.annotation.SourceId;
import org.axonframework.modelling.command.AggregateIdentifier;
import org.axonframework.modelling.command.AggregateLifecycle;
import org.jspecify.annotations.Nullable;

/**
 * One cluster's aggregate. It decides first and applies afterwards, so a refusal undoes nothing.
 */
public final class Cluster implements Snapshottable {
  @AggregateIdentifier private @Nullable String stream;
  private ClusterState state = ClusterState.NEW;

  /**
   * Cached for each run, since only a new run changes the size much and measuring a long input is
   * slow.
   */
  private long heapBytes;

  private long measuredRun = -1;

  /** For Axon. */
  Cluster() {}

  public Cluster(ClusterId id) {
    this.stream = id.stream().encode();
  }

  /** Receipts are kept outside, so the caller brings the one that the proposal's key has. */
  public ClusterOutcome decide(MutateCluster proposal, Optional<ClusterReceipt> earlier) {
    if (!proposal.cluster().stream().encode().equals(stream)) {
      throw new IllegalArgumentException("The proposal is for another cluster");
    }
    ClusterOutcome outcome = ClusterDecider.decide(state, proposal, earlier);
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
