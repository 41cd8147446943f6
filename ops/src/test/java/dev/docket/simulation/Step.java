package dev.docket.simulation;

import dev.docket.simulation.checker.History.Kind;
import java.time.Duration;
import tools.jackson.databind.node.ObjectNode;

/** One thing that a client does. Nodes are taken modulo their number. */
sealed interface Step {
  record Send(int node, Kind kind, String tenant, ObjectNode request) implements Step {
    Send to(int other) {
      return new Send(other, kind, tenant, request);
    }
  }

  /** Has a node do the background work that is due, without waiting for its next poll. */
  record DeliverDue(int node) implements Step {}

  record Delayed(Duration delay, Step step) implements Step {}

  /** Sets the nodes' clock forward. No timeout runs meanwhile. */
  record AdvanceClock(Duration time) implements Step {}

  /** Sets the nodes' clock to the schedule's next firing. */
  record AdvanceToMidnight() implements Step {}

  record Inject(int node, InjectedFault fault) implements Step {}

  record Partition(int node, Duration time, boolean fromDatabases, boolean fromPeers)
      implements Step {}

  record Freeze(int node, Duration time) implements Step {}

  record Restart(int node, boolean clean) implements Step {}
}
