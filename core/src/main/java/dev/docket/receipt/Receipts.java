package dev.docket.receipt;

import java.util.Collection;
import java.util.Optional;

/** Finds receipts. The writer's sees those of its own batch too. */
public interface Receipts {
  Optional<Receipt> find(ReceiptSlot slot);

  /** Says which slots a batch is about to ask for, so that one read can serve them all. */
  default void expect(Collection<ReceiptSlot> slots) {}
}
