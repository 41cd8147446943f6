package dev.docket.subscription;

/**
 * A streaming processor has handled an event that the log has since lost. It gets this each time it
 * reads, until its tokens are reset.
 */
public final class LogRewoundException extends RuntimeException {
  LogRewoundException(long position) {
    super(
        "The log no longer holds the event at position "
            + position
            + ", where this processor stands. The database has lost commits, as in a failover or a"
            + " restore, and the processor may have handled some of them. Reset its tokens.");
  }
}
