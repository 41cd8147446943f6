package dev.docket.subscription;

import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A streaming processor has handled an event that the log has since lost. It gets this each time it
 * reads, until its tokens are changed.
 */
public final class LogRewoundException extends RuntimeException {
  private final @Nullable Instant resumeAt;

  public LogRewoundException(long position, @Nullable Instant resumeAt) {
    super(
        "The log no longer holds the event at position "
            + position
            + ", where this processor stands. The database has lost commits, as in a failover or a"
            + " restore, and the processor has handled some of them. Reset its tokens"
            + (resumeAt == null
                ? "."
                : ", or to go on, store the source's token at " + resumeAt + "."));
    this.resumeAt = resumeAt;
  }

  /**
   * The source's token at this instant is before every event that the processor has not handled.
   * Empty if the processor's token was a plain position.
   */
  public Optional<Instant> resumeAt() {
    return Optional.ofNullable(resumeAt);
  }
}
