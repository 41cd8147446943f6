package dev.docket.internal.admission.service;

import com.github.benmanes.caffeine.cache.Caffeine;
import dev.docket.admission.WatchRun;
import dev.docket.internal.admission.cluster.AdmissionStore;
import dev.docket.internal.admission.cluster.ClusterId;
import dev.docket.internal.admission.protocol.SequentialId;
import dev.docket.internal.log.LogTail;
import dev.docket.internal.support.Faults;
import dev.docket.internal.support.Threads;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A node's watchers. One thread follows the log and wakes the watchers whose cluster changed, and
 * each then reads from its own cursor. Stored and live events are read the same way, so none is
 * lost between them, and the writer never waits for a watcher.
 */
final class RunWatcherRegistry implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(RunWatcherRegistry.class);
  private static final int MAX_PER_TENANT = 10_000;
  private static final int MAX_COUNTED_CLUSTERS = 100_000;
  private static final int READERS = 2;
  private static final Duration RETRY_PAUSE = Duration.ofSeconds(1);

  /** A pause between rounds, so that one read of a busy log covers many commits. */
  private static final Duration ROUND_PAUSE = Duration.ofMillis(10);

  private final AdmissionStore store;
  private final TenantQuota quota = new TenantQuota(MAX_PER_TENANT, "open watches");
  private final Map<ClusterId, Set<RunWatcher>> started = new HashMap<>();

  /**
   * A cluster whose counter was evicted continues from this number, so that no subscription id is
   * used twice.
   */
  private final AtomicLong highestForgotten = new AtomicLong();

  private final Map<ClusterId, Long> lastIds =
      Caffeine.newBuilder()
          .maximumSize(MAX_COUNTED_CLUSTERS)
          .<ClusterId, Long>evictionListener(
              (cluster, last, cause) ->
                  highestForgotten.accumulateAndGet(
                      Objects.requireNonNullElse(last, 0L), Math::max))
          .build()
          .asMap();

  /** Its queue holds at most one step of each watcher. */
  private final ExecutorService readers =
      Executors.newFixedThreadPool(READERS, Threads.named("docket-watcher"));

  private final ExecutorService follower =
      Executors.newSingleThreadExecutor(Threads.named("docket-follower"));

  RunWatcherRegistry(AdmissionStore store) {
    this.store = store;
    LogTail.State from = store.tail().state();
    follower.execute(() -> follow(from));
  }

  WatchRun.Subscription open(ClusterId cluster, WatchRun request) {
    quota.requireRoom(cluster.tenant());
    long timeline;
    RunEventReader.StartPosition origin;
    do { // The read itself may detect a rewind.
      timeline = store.tail().timeline();
      origin =
          store.read(
              cluster,
              view -> RunEventReader.startPosition(view, request.runId(), request.fromCursor()));
    } while (timeline != store.tail().timeline());
    long number =
        lastIds.compute(cluster, (key, last) -> (last == null ? highestForgotten.get() : last) + 1);
    return new RunWatcher(
        this, store, cluster, SequentialId.SUBSCRIPTION.id(number), origin, timeline);
  }

  synchronized void add(ClusterId cluster, RunWatcher watcher) {
    started.computeIfAbsent(cluster, key -> new HashSet<>()).add(watcher);
    quota.add(cluster.tenant());
  }

  synchronized void remove(ClusterId cluster, RunWatcher watcher) {
    Set<RunWatcher> watchers = started.get(cluster);
    if (watchers != null && watchers.remove(watcher)) {
      quota.release(cluster.tenant());
      if (watchers.isEmpty()) {
        started.remove(cluster);
      }
    }
  }

  void run(Runnable step) {
    try {
      readers.execute(step);
    } catch (RejectedExecutionException closing) {
      LOG.debug("A watcher's step was dropped, as Docket is closing", closing);
    }
  }

  void retry(Runnable step) {
    CompletableFuture.delayedExecutor(RETRY_PAUSE.toMillis(), TimeUnit.MILLISECONDS, this::run)
        .execute(step);
  }

  @Override
  public void close() {
    follower.shutdownNow();
    watchersOf(watched()).forEach(RunWatcher::close);
    Threads.drain(follower);
    Threads.drain(readers);
  }

  private void follow(LogTail.State from) {
    LogTail.State seen = from;
    while (!follower.isShutdown()) {
      if (store.tail().awaitChange(seen, Duration.ofMinutes(1))) {
        LogTail.State durable = store.tail().state();
        wake(seen, durable);
        seen = durable;
        LockSupport.parkNanos(ROUND_PAUSE.toNanos());
      }
    }
  }

  /**
   * A watcher that starts after this check reads at once, so it sees everything up to {@code
   * durable} without being woken.
   */
  private void wake(LogTail.State seen, LogTail.State durable) {
    if (isIdle()) {
      return;
    }
    Set<ClusterId> changed;
    try {
      changed =
          seen.timeline() == durable.timeline()
              ? store.changedBetween(seen.position(), durable.position(), this::watched)
              : watched();
    } catch (RuntimeException failure) {
      Faults.report("The log could not be followed, so every watcher looks for itself", failure);
      changed = watched();
    }
    watchersOf(changed).forEach(RunWatcher::wake);
  }

  private synchronized boolean isIdle() {
    return started.isEmpty();
  }

  private synchronized Set<ClusterId> watched() {
    return Set.copyOf(started.keySet());
  }

  private synchronized List<RunWatcher> watchersOf(Set<ClusterId> clusters) {
    return clusters.stream()
        .flatMap(cluster -> started.getOrDefault(cluster, Set.of()).stream())
        .toList();
  }
}
