package dev.docket.internal.store;

import dev.docket.error.StoreUnavailableException;
import dev.docket.internal.projection.engine.ReadModel;

/**
 * Keeps one read from tables that trail its snapshot. Reads that never ask for those tables are not
 * held up, and do not end the writing behind.
 */
final class TrailGuard {
  private final WriteBehind writeBehind;

  private boolean tripped;

  TrailGuard(WriteBehind writeBehind) {
    this.writeBehind = writeBehind;
  }

  /** Throws if the read model's tables trail the snapshot's head. */
  void beforeUse(ReadModel<?> model, LogHead head) {
    if (model.mayTrail()) {
      writeBehind.onRead();
      if (head.trails()) {
        tripped = true;
        throw new StoreUnavailableException("The tables are behind the log", null);
      }
    }
  }

  /** Whether the read must run again, whatever it made of the exception. */
  boolean isTripped() {
    return tripped;
  }
}
