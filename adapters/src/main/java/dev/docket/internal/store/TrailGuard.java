package dev.docket.internal.store;

import dev.docket.error.StoreUnavailableException;
import dev.docket.internal.projection.engine.ReadModel;
import dev.docket.internal.projection.engine.ReadModelCatalog;
import java.util.function.Consumer;

/**
 * Keeps one read from tables that trail its snapshot. Reads that never ask for those tables are not
 * held up, and do not end the writing behind.
 */
final class TrailGuard implements Consumer<ReadModel<?>>, AutoCloseable {
  private final WriteBehind writeBehind;
  private boolean trails;
  private boolean tripped;
  private volatile boolean closed;

  TrailGuard(WriteBehind writeBehind) {
    this.writeBehind = writeBehind;
  }

  ReadModelCatalog guard(ReadModelCatalog catalog, LogHead head) {
    trails = head.trails();
    return catalog.guardedBy(this);
  }

  @Override
  public void accept(ReadModel<?> model) {
    if (model.mayTrail() && !closed) {
      writeBehind.onRead();
      if (trails) {
        tripped = true;
        throw new StoreUnavailableException("The tables are behind the log", null);
      }
    }
  }

  /** Whether the read must run again, whatever it made of the exception. */
  boolean isTripped() {
    return tripped;
  }

  /** A catalog may outlive its snapshot. */
  @Override
  public void close() {
    closed = true;
  }
}
