package dev.docket.internal.log;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * How far this node knows the log to be durable. Followers wait here and then read the log, so none
 * can miss an event or hold up the writer.
 *
 * <p>A failover to a lagging replica, or a restore, removes events. Each time the known head is
 * found to be gone, a new timeline begins, and nothing that was derived in an earlier one may be
 * used.
 */
public final class LogTail {
  private static final Logger LOG = LoggerFactory.getLogger(LogTail.class);

  private volatile State state = new State(0, LogMark.ORIGIN);
  private volatile @Nullable Rewind lastRewind;
  private final TailListeners listeners = new TailListeners(this);

  /**
   * The known head, and the timeline that it belongs to.
   *
   * @param timeline how many rewinds this node has found
   */
  public record State(long timeline, LogMark head) {
    public long position() {
      return head.position();
    }
  }

  public State state() {
    return state;
  }

  public long position() {
    return state.position();
  }

  public long timeline() {
    return state.timeline();
  }

  public @Nullable Rewind lastRewind() {
    return lastRewind;
  }

  /**
   * Records this node's own commit. It is ignored if the timeline has changed since the batch
   * began.
   */
  public synchronized void advance(long timeline, LogMark durable) {
    if (timeline == timeline() && durable.position() > position()) {
      moveTo(new State(timeline, durable));
    }
  }

  /**
   * Records the durable head that a transaction found, and returns the timeline that it belongs to.
   *
   * @param before the state from before the transaction began, which its log must therefore hold
   */
  public long observe(State before, LogMark head, LogReader log) {
    State known = before;
    while (!known.head().equals(head)) {
      boolean holds = known.head().isIn(log, head);
      synchronized (this) {
        boolean current = known.timeline() == timeline();
        if (holds && !current) {
          return known.timeline();
        } else if (!holds && current) {
          return rewind(head);
        } else if (known.equals(state)) {
          moveTo(new State(known.timeline(), head));
        } else if (position() > head.position()) { // A later transaction was quicker.
          return timeline();
        }
        known = state;
      }
    }
    return known.timeline();
  }

  /**
   * Waits until the log is durable past {@code seen}. False if the time ran out or the thread was
   * interrupted.
   */
  public boolean awaitPositionAfter(long seen, Duration timeout) {
    return await(now -> now.position() > seen, timeout);
  }

  /** As {@link #awaitPositionAfter}, but a rewind ends the wait too. */
  public boolean awaitChange(State seen, Duration timeout) {
    return await(now -> !now.equals(seen), timeout);
  }

  /**
   * Runs the listener, which must not block, after each later change. Changes may share a call.
   * Returns the action that removes it.
   */
  public Runnable onChange(Runnable listener) {
    return listeners.add(listener);
  }

  private long rewind(LogMark head) {
    LOG.error(
        "The log was rewound: the event at position {} is gone, and the log now ends at {}. The"
            + " database has lost commits, as in a failover to a replica that lagged or a restore."
            + " This node drops all that it derived from them, and goes on with the log as it is.",
        position(),
        head.position());
    lastRewind = new Rewind(position(), head.position());
    moveTo(new State(timeline() + 1, head));
    return timeline();
  }

  private synchronized void moveTo(State next) {
    state = next;
    notifyAll();
  }

  private boolean await(Predicate<State> wanted, Duration timeout) {
    if (wanted.test(state)) {
      return true;
    }
    long deadline = System.nanoTime() + timeout.toNanos();
    synchronized (this) {
      try {
        for (long left = timeout.toNanos();
            !wanted.test(state) && left > 0;
            left = deadline - System.nanoTime()) {
          TimeUnit.NANOSECONDS.timedWait(this, left);
        }
      } catch (InterruptedException interrupted) {
        Thread.currentThread().interrupt();
      }
      return wanted.test(state);
    }
  }
}
