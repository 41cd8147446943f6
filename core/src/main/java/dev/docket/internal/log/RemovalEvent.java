package dev.docket.internal.log;

import org.jspecify.annotations.Nullable;

/**
 * An event on the one stream of removals. A removal takes all of a tenant's earlier entries out of
 * a log, and is completed before the next one starts.
 */
public sealed interface RemovalEvent {
  StreamId STREAM = StreamId.of("removal", "");

  String tenant();

  /**
   * From here on, the tenant's earlier entries count as removed.
   *
   * @param by the id of the actor who removed the tenant for good; null if it lives on in another
   *     log, and may come back
   */
  @StoredAs("removal.started")
  record Started(String tenant, @Nullable String by) implements RemovalEvent {
    public boolean forGood() {
      return by != null;
    }
  }

  /** No payload, row, document or file of the tenant's is left. */
  @StoredAs("removal.completed")
  record Completed(String tenant) implements RemovalEvent {}
}
