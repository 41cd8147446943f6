package dev.docket.admission.service;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.docket.admission.ClusterId;
import dev.docket.admission.Counter;
import dev.docket.admission.RunEvent;
import dev.docket.admission.WatchRun;
import dev.docket.admission.cluster.AdmissionStore;
import dev.docket.admission.cluster.ClusterView;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One subscription to a run. It works in steps: it reads a page or delivers one event, and the next
 * step starts when the listener has handled that event. A stalled listener therefore holds one page
 * and no thread.
 */
final class Watcher implements WatchRun.Subscription {
  private static final Logger LOG = LoggerFactory.getLogger(Watcher.class);
  private static final int PAGE = 64;

  private final Watches watches;
  private final AdmissionStore store;
  private final ClusterId cluster;
  private final String id;
  private final RunEvents.Origin origin;
  private final long timeline;

  // Only steps touch these three, and one step ends before the next begins.
  private final Deque<RunEvent> page = new ArrayDeque<>();
  private long delivered;
  private boolean failing;

  // Guarded by this.
  private WatchRun.@Nullable Listener listener;
  private final List<CompletableFuture<Void>> awaitingCatchUp = new ArrayList<>();
  private boolean stepping;
  private boolean woken;
  private boolean closed;

  private record Reading(List<RunEvent> events, long lastCursor) {}

  Watcher(
      Watches watches,
      AdmissionStore store,
      ClusterId cluster,
      String id,
      RunEvents.Origin origin,
      long timeline) {
    this.watches = watches;
    this.store = store;
    this.cluster = cluster;
    this.id = id;
    this.origin = origin;
    this.timeline = timeline;
    this.delivered = origin.afterCursor();
  }

  @Override
  public WatchRun.Opened opened() {
    return new WatchRun.Opened(id, origin.runId(), origin.atCursor());
  }

  @Override
  public synchronized void start(WatchRun.Listener listener) {
    if (this.listener != null) {
      throw new IllegalStateException("The watch has been started already");
    }
    this.listener = listener;
    if (!closed) {
      watches.add(cluster, this);
      wake();
    }
  }

  @Override
  public synchronized CompletableFuture<Void> caughtUp() {
    if (closed || listener == null) {
      return completedFuture(null);
    }
    var done = new CompletableFuture<Void>();
    awaitingCatchUp.add(done);
    wake();
    return done;
  }

  @Override
  public void close() {
    List<CompletableFuture<Void>> waiting;
    synchronized (this) {
      closed = true;
      waiting = takeWaiting();
    }
    watches.remove(cluster, this);
    waiting.forEach(done -> done.complete(null));
  }

  synchronized void wake() {
    woken = true;
    if (!stepping) {
      stepping = true;
      watches.run(this::step);
    }
  }

  private void step() {
    WatchRun.Listener target = liveListener();
    if (target == null) {
      return;
    }
    try {
      if (isRewound()) {
        target.onRewind();
        close();
      } else if (page.isEmpty()) {
        read(target);
      } else {
        deliver(target, page.remove());
      }
    } catch (RuntimeException failure) {
      LOG.warn("A watcher's listener failed, so its watch has ended", failure);
      close();
    }
  }

  private void read(WatchRun.Listener target) {
    Reading reading;
    try {
      synchronized (this) {
        woken = false;
      }
      reading = store.read(cluster, this::reading);
      failing = false;
    } catch (RuntimeException failure) {
      if (!failing) {
        LOG.warn("A watcher cannot read its run, and will keep trying", failure);
      }
      failing = true;
      watches.retry(this::step);
      return;
    }
    if (isRewound()) {
      watches.run(this::step);
      return;
    }
    // Events that were already stored when the watch opened do not count as lag.
    if (reading.lastCursor() - Math.max(delivered, liveAfter(reading)) > WatchRun.MAX_LAG) {
      target.onOverflow(delivered == origin.afterCursor() ? null : Counter.CURSOR.id(delivered));
      close();
    } else if (reading.events().isEmpty()) {
      rest().forEach(done -> done.complete(null));
    } else {
      page.addAll(reading.events());
      watches.run(this::step);
    }
  }

  private boolean isRewound() {
    return store.tail().timeline() != timeline;
  }

  private Reading reading(ClusterView view) {
    return new Reading(
        RunEvents.after(view, origin.run(), delivered, PAGE),
        view.latestOfRun(origin.run()).map(ClusterView.Mark::cursor).orElse(0L));
  }

  /** A run that began after the watch is live from its first event, whatever cursor that has. */
  private long liveAfter(Reading reading) {
    return origin.lastCursor() > 0 || reading.events().isEmpty()
        ? origin.lastCursor()
        : Counter.CURSOR.numberIn(reading.events().get(0).cursor()) - 1;
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The callback takes both outcomes.
  private void deliver(WatchRun.Listener target, RunEvent event) {
    target
        .onEvent(event)
        .whenComplete(
            (taken, failure) -> {
              if (failure == null) {
                delivered = Counter.CURSOR.numberIn(event.cursor());
                watches.run(this::step);
              } else {
                close();
              }
            });
  }

  /**
   * Stops scheduling steps, unless it was woken during the read. Returns the futures of callers
   * waiting for it to catch up.
   */
  private synchronized List<CompletableFuture<Void>> rest() {
    if (woken) {
      watches.run(this::step);
      return List.of();
    }
    stepping = false;
    return takeWaiting();
  }

  private List<CompletableFuture<Void>> takeWaiting() {
    var waiting = List.copyOf(awaitingCatchUp);
    awaitingCatchUp.clear();
    return waiting;
  }

  private synchronized WatchRun.@Nullable Listener liveListener() {
    return closed ? null : listener;
  }
}
