package dev.docket.admission;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.docket.api.Query;
import dev.docket.identity.Actor;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * {@code watch}: a run's history and then its live events, with no gap or repeat. The answer is a
 * live object, so a caller in another process pages with {@link ReadEvents} instead.
 *
 * @param runId null for the current run, or for the next one if the cluster is empty
 * @param fromCursor the last cursor that the caller has; null to start with the first event
 */
public record WatchRun(
    Actor actor, String cluster, @Nullable String runId, @Nullable String fromCursor)
    implements Query<WatchRun.Subscription>, ClusterRequest<WatchRun.Subscription> {

  /** A watcher that falls further behind than this many live events is closed. */
  public static final int MAX_LAG = 1_024;

  /** Where a watch begins. The run and its last cursor are null on an empty cluster. */
  @JsonInclude(JsonInclude.Include.ALWAYS)
  public record Opened(String subscriptionId, @Nullable String runId, @Nullable String atCursor) {}

  /** It holds nothing until it is started, and once started stays open until it is closed. */
  public interface Subscription extends AutoCloseable {
    Opened opened();

    void start(Listener listener);

    /** Completes once all that is committed by now has been delivered, or the watch has ended. */
    CompletableFuture<Void> caughtUp();

    @Override
    void close();
  }

  /** Called on threads that all watchers share, so it must not block. */
  public interface Listener {
    /** The next event waits for this one's future. If that fails, the watch ends. */
    CompletableFuture<?> onEvent(RunEvent event);

    /** The watch has ended as a slow consumer's. A new one from this cursor misses nothing. */
    void onOverflow(@Nullable String lastDeliveredCursor);

    /**
     * The watch has ended because the log lost events. What it delivered may be among them, and its
     * cursors may be given again, so a new watch must start from the run's first event.
     */
    default void onRewind() {
      onOverflow(null);
    }

    /**
     * The watch has ended because the tenant has moved to another log. A new watch from the same
     * cursor misses nothing.
     */
    default void onMove(@Nullable String lastDeliveredCursor) {
      onOverflow(lastDeliveredCursor);
    }
  }
}
