package dev.docket.internal.assembly;

import dev.docket.internal.projection.engine.ProgressListener;
import java.time.Duration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Logs the progress of filling read models at startup, if that takes more than a moment. */
final class LoggedProgress implements ProgressListener {
  private static final Logger LOG = LoggerFactory.getLogger(LoggedProgress.class);
  private static final Duration INTERVAL = Duration.ofSeconds(2);

  private long loggedNanos = System.nanoTime();

  @Override
  public void reached(long position, long head) {
    if (position < head && System.nanoTime() - loggedNanos > INTERVAL.toNanos()) {
      LOG.info("Filling projections: {} of {} events ({}%)", position, head, 100 * position / head);
      loggedNanos = System.nanoTime();
    }
  }
}
