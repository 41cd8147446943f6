package dev.docket.internal.node;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/**
 * A log's nodes and its lease, at one instant of the database's clock.
 *
 * @param leasedTo the node that took the lease last, which may be gone
 */
public record Roster(Instant now, UUID leasedTo, List<Heartbeat> heartbeats) {
  /** A node counts as live, and keeps its lease, for this long after a heartbeat. */
  public static final Duration TIME_TO_LIVE = Duration.ofMillis(1_500);

  /** A node's last heartbeat. It is forgotten after a minute, or when the node closes. */
  public record Heartbeat(Node node, Instant at) {}

  public List<Node> live() {
    return heartbeats.stream().filter(this::isLive).map(Heartbeat::node).toList();
  }

  /** The nodes that have died, frozen or lost the database. */
  public List<Node> lapsed() {
    return heartbeats.stream().filter(beat -> !isLive(beat)).map(Heartbeat::node).toList();
  }

  /** The log's writer. A node gives the lease up by withdrawing its address. */
  public Optional<Node> holder() {
    return live().stream()
        .filter(node -> node.id().equals(leasedTo) && node.address() != null)
        .findFirst();
  }

  /** Compares in both directions, since a clock may be set back. */
  private boolean isLive(Heartbeat beat) {
    return Duration.between(beat.at(), now).abs().compareTo(TIME_TO_LIVE) < 0;
  }
}
