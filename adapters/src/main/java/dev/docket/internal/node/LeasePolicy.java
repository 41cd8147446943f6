package dev.docket.internal.node;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/**
 * Decides, from the rosters that one node reads, when that node takes the lease. A node that has
 * itself been out of touch cannot tell a dead holder from one that the same outage delayed, so it
 * first gives the holder time to renew.
 */
final class LeasePolicy {
  /** Less than the time to live, since the holder's silence may have begun a heartbeat earlier. */
  private static final Duration OUT_OF_TOUCH = Duration.ofSeconds(1);

  /** A node that keeps stalling must not keep drawing leases to itself. */
  private static final Duration STEADY_BEFORE_BALANCING = Duration.ofSeconds(10);

  private final OptionalInt logIndex;
  private @Nullable Instant lastSeen;
  private Instant steadySince = Instant.EPOCH;
  private boolean wasOutOfTouch;
  private List<Node> lastLive = List.of();

  /**
   * Nodes with different lists of logs may each think that the turn is theirs. So a node takes its
   * turn once for as long as the same nodes are live.
   */
  private boolean hadTurn;

  /**
   * @param logIndex the log's place among several, by which their leases are spread over the nodes
   */
  LeasePolicy(OptionalInt logIndex) {
    this.logIndex = logIndex;
  }

  /** Notes the database's time at one of this node's heartbeats. */
  void observe(Instant now) {
    if (lastSeen == null || Duration.between(lastSeen, now).abs().compareTo(OUT_OF_TOUCH) > 0) {
      wasOutOfTouch = lastSeen != null;
      steadySince = now;
      hadTurn = false;
    }
    lastSeen = now;
  }

  /** Whether the nodes that look lapsed have had a chance to renew. */
  boolean trustsLapses(Roster roster) {
    return !wasOutOfTouch || isSteadyFor(Roster.TIME_TO_LIVE, roster);
  }

  boolean shouldTake(Roster roster, Node self) {
    hadTurn &= roster.live().equals(lastLive);
    lastLive = roster.live();
    if (self.address() == null || roster.leasedTo().equals(self.id())) {
      return false;
    }
    return roster
        .holder()
        .map(holder -> self.outranks(holder) || takesTurn(roster, self, holder))
        .orElseGet(
            () ->
                trustsLapses(roster)
                    || roster.lapsed().stream()
                        .noneMatch(node -> node.id().equals(roster.leasedTo())));
  }

  /** Every log's roster has the nodes in the order of their addresses, so they take turns. */
  private boolean takesTurn(Roster roster, Node self, Node holder) {
    List<Node> equals =
        roster.live().stream()
            .filter(node -> node.address() != null && node.canReplace(holder))
            .toList();
    boolean takes =
        !hadTurn
            && logIndex.isPresent()
            && isSteadyFor(STEADY_BEFORE_BALANCING, roster)
            && equals.get(logIndex.getAsInt() % equals.size()).id().equals(self.id());
    hadTurn |= takes;
    return takes;
  }

  private boolean isSteadyFor(Duration span, Roster roster) {
    return !roster.now().isBefore(steadySince.plus(span));
  }
}
