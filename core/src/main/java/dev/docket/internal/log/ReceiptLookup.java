package dev.docket.internal.log;

import java.util.Collection;
import java.util.Optional;

/** Finds receipts by key. The writer's lookup also sees the receipts of its open batch. */
public interface ReceiptLookup {
  Optional<Receipt> find(ReceiptKey slot);

  /** Announces the keys that a batch is about to look up, so that one read can serve them all. */
  default void prefetch(Collection<ReceiptKey> slots) {}
}
