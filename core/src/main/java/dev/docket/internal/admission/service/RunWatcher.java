package dev.docket.internal.admission.service;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.docket.admission.RunEvent;
import dev.docket.admission.WatchRun;
import dev.docket.internal.admission.cluster.AdmissionStore;
import dev.docket.internal.admission.cluster.ClusterId;
import dev.docket.internal.admission.cluster.ClusterView;
import dev.docket.internal.admission.protocol.SequentialId;
import dev.docket.internal.tenancy.TenantNotHeld;
import dev.docket.internal.tenancy.TenantScope;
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
final class RunWatcher implements WatchRun.Subscription {
  private static final Logger LOG = LoggerFactory.getLogger(RunWatcher.class);
  private static final int PAGE = 64;

  private final RunWatcherRegistry registry;
  private final AdmissionStore store;
  private final ClusterId cluster;
  private final String id;
  private final RunEventReader.StartPosition origin;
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

  private record EventPage(List<RunEvent> events, long lastCursor) {}

  RunWatcher(
      RunWatcherRegistry registry,
      AdmissionStore store,
      ClusterId cluster,
      String id,
      RunEventReader.StartPosition origin,
      long timeline) {
    this.registry = registry;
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
      registry.add(cluster, this);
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
    registry.remove(cluster, this);
    waiting.forEach(done -> done.complete(null));
  }

  synchronized void wake() {
    woken = true;
    if (!stepping) {
      stepping = true;
      registry.run(this::step);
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
    EventPage fetched;
    try {
      synchronized (this) {
        woken = false;
      }
      fetched = TenantScope.during(cluster.tenant(), () -> store.read(cluster, this::readPage));
      failing = false;
    } catch (RuntimeException failure) {
      if (TenantNotHeld.is(failure)) {
        target.onMove(lastDelivered());
        close();
        return;
      }
      if (!failing) {
        LOG.warn("A watcher cannot read its run, and will keep trying", failure);
      }
      failing = true;
      registry.retry(this::step);
      return;
    }
    if (isRewound()) {
      registry.run(this::step);
      return;
    }
    // Events that were already stored when the watch opened do not count as lag.
    if (fetched.lastCursor() - Math.max(delivered, liveAfter(fetched)) > WatchRun.MAX_LAG) {
      target.onOverflow(lastDelivered());
      close();
    } else if (fetched.events().isEmpty()) {
      becomeIdle().forEach(done -> done.complete(null));
    } else {
      page.addAll(fetched.events());
      registry.run(this::step);
    }
  }

  private @Nullable String lastDelivered() {
    return delivered == origin.afterCursor() ? null : SequentialId.CURSOR.id(delivered);
  }

  private boolean isRewound() {
    return store.tail().timeline() != timeline;
  }

  private EventPage readPage(ClusterView view) {
    return new EventPage(
        RunEventReader.after(view, origin.run(), delivered, PAGE),
        view.latestOfRun(origin.run()).map(ClusterView.IndexEntry::cursor).orElse(0L));
  }

  /** A run that began after the watch is live from its first event, whatever cursor that has. */
  private long liveAfter(EventPage fetched) {
    return origin.lastCursor() > 0 || fetched.events().isEmpty()
        ? origin.lastCursor()
        : SequentialId.CURSOR.numberIn(fetched.events().get(0).cursor()) - 1;
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The callback takes both outcomes.
  private void deliver(WatchRun.Listener target, RunEvent event) {
    target
        .onEvent(event)
        .whenComplete(
            (taken, failure) -> {
              if (failure == null) {
                delivered = SequentialId.CURSOR.numberIn(event.cursor());
                registry.run(this::step);
              } else {
                close();
              }
            });
  }

  /**
   * Stops scheduling steps, unless it was woken during the read. Returns the futures of callers
   * waiting for it to catch up.
   */
  private synchronized List<CompletableFuture<Void>> becomeIdle() {
    if (woken) {
      registry.run(this::step);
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
