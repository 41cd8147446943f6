package dev.docket.internal.store.h2;

import static java.util.Objects.requireNonNull;

import java.util.BitSet;
import java.util.concurrent.atomic.AtomicReference;
import org.h2.mvstore.tx.TransactionStore;

/**
 * Counts every commit that changes something, also those that pass no method of a connection, such
 * as DDL's. H2 copies its set of committing transactions as each begins and ends.
 */
final class H2CommitCount {
  static final int STEPS_PER_COMMIT = 2;

  private final AtomicReference<BitSet> committing;

  private static final class CountedSet extends BitSet {
    private static final long serialVersionUID = 1;
    private long copies;

    @Override
    public Object clone() {
      var copy = (CountedSet) super.clone();
      copy.copies++;
      return copy;
    }
  }

  @SuppressWarnings("unchecked")
  H2CommitCount(TransactionStore transactions) {
    committing =
        (AtomicReference<BitSet>)
            H2Internals.read(
                H2Internals.field(TransactionStore.class, "committingTransactions"), transactions);
    committing.updateAndGet(
        plain -> {
          var counted = new CountedSet();
          counted.or(plain);
          return counted;
        });
  }

  /** How many commits have begun, plus how many have ended. */
  long steps() {
    return ((CountedSet) requireNonNull(committing.get())).copies;
  }
}
