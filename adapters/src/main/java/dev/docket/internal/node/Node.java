package dev.docket.internal.node;

import java.net.URI;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * What a running Docket tells the other nodes of a log about itself.
 *
 * @param id new for each start and each log
 * @param format the newest that it reads
 * @param publicKey with which it proves its id, in base64
 * @param address where it takes forwarded commands. Only a node that has one may hold the lease
 * @param delivers whether it runs effects, jobs and schedules
 * @param adapters the names of the adapters and targets that it was given
 */
public record Node(
    UUID id,
    int format,
    String publicKey,
    @Nullable URI address,
    boolean delivers,
    Set<String> adapters) {

  public Node withAddress(@Nullable URI other) {
    return new Node(id, format, publicKey, other, delivers, adapters);
  }

  public Node withDelivery(boolean on) {
    return new Node(id, format, publicKey, address, on, adapters);
  }

  public Node withAdapters(Set<String> names) {
    return new Node(id, format, publicKey, address, delivers, Set.copyOf(names));
  }

  /** Whether this node has every adapter with which the other would decide or deliver. */
  public boolean hasAdaptersOf(Node other) {
    return adapters.containsAll(other.adapters);
  }

  /** Whether this node can do all of the other's work, and more. */
  boolean outranks(Node other) {
    return canReplace(other) && !other.canReplace(this);
  }

  boolean canReplace(Node other) {
    return hasAdaptersOf(other) && (delivers || !other.delivers);
  }
}
