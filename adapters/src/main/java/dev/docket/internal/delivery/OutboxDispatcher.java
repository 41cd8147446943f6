package dev.docket.internal.delivery;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.docket.error.ErrorCode;
import dev.docket.internal.effect.EffectEnvelope;
import dev.docket.internal.effect.EffectService;
import dev.docket.internal.log.AbsentTenant;
import dev.docket.internal.log.LogTail;
import dev.docket.internal.node.WriterRole;
import dev.docket.internal.projection.engine.ReadStore;
import dev.docket.internal.projection.outbox.DeliveryLane;
import dev.docket.internal.projection.outbox.EffectEnvelopeCache;
import dev.docket.internal.projection.outbox.OutboxReader;
import dev.docket.internal.support.Faults;
import dev.docket.internal.support.Threads;
import dev.docket.internal.transport.Tracing;
import dev.docket.port.DeliveryFiles;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Polls the outbox and starts the effects that are due. Each lane (an adapter and a target) has its
 * own concurrency limit, so an unreachable target delays no other. All durable state is in the
 * outbox, so after a crash the unfinished effects fall due again.
 *
 * <p>It reads the outbox when this node has planned or finished an effect, when a due time arrives,
 * and at most once a second if the log has changed, which is how it learns of other nodes' effects.
 * A node that forwards its commands leaves the outbox to the lease's holder.
 */
public final class OutboxDispatcher implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(OutboxDispatcher.class);
  private static final Duration POLL_INTERVAL = Duration.ofSeconds(1);
  private static final int CONCURRENT_RETURNS = 16;

  /** How many outbox rows are read for each attempt that a lane may run concurrently. */
  private static final int LOOKAHEAD = 4;

  /**
   * How long an effect is skipped after a fault in Docket itself, so that it cannot block its lane.
   */
  private static final Duration FAULT_BACKOFF = Duration.ofSeconds(5);

  private static final Duration DRAIN_LIMIT = Duration.ofMinutes(1);
  private static final Duration STOP_LIMIT = Duration.ofSeconds(10);

  private final ReadStore store;
  private final EffectAdapterRegistry adapterRegistry;
  private final DeliveryWorker deliveryWorker;
  private final Clock clock;
  private final Supplier<WriterRole> role;
  private final ExecutorService workers =
      Executors.newCachedThreadPool(Threads.named("docket-effect"));
  private final Semaphore wakeups = new Semaphore(0);
  private final Map<String, Running> running = new ConcurrentHashMap<>();
  private final Cache<String, Boolean> backingOff =
      Caffeine.newBuilder().expireAfterWrite(FAULT_BACKOFF).maximumSize(1_000).build();
  private final Set<DeliveryLane> reported = new HashSet<>();
  private volatile @Nullable Thread thread;

  /** Work under way. {@code instance} is the one whose action planned it. */
  private record Running(
      DeliveryLane lane, List<Object> instance, CompletableFuture<Boolean> done) {}

  public OutboxDispatcher(
      ReadStore store,
      EffectService writer,
      EffectEnvelopeCache envelopes,
      EffectAdapterRegistry adapterRegistry,
      Function<EffectEnvelope, DeliveryFiles> files,
      Clock clock,
      Tracing tracing,
      Supplier<WriterRole> role) {
    this.role = role;
    this.store = store;
    this.adapterRegistry = adapterRegistry;
    this.deliveryWorker = new DeliveryWorker(writer, envelopes, files, clock, tracing);
    this.clock = clock;
  }

  /**
   * Releases the leases that an earlier process left. Call it only on a store that a single process
   * can open, where any attempt that this process did not start is dead.
   */
  public synchronized void reclaimLeases() {
    Set<String> own = Set.copyOf(running.keySet());
    Instant until = clock.instant().plus(DeliveryRoute.LONGEST_LEASE);
    store
        .read(
            snapshot -> {
              var outbox = new OutboxReader(snapshot);
              String absent = AbsentTenant.in(snapshot.log());
              return outbox.lanes().keySet().stream()
                  .flatMap(lane -> outbox.leased(lane, until).stream())
                  .filter(item -> !item.tenant().equals(absent))
                  .toList();
            })
        .stream()
        .filter(item -> !own.contains(item.effectId()))
        .forEach(deliveryWorker::releaseLease);
  }

  /** Whether an attempt at one of a tenant's effects may be running, on any node. */
  public boolean isAttempting(OutboxReader outbox, String tenant) {
    Instant now = clock.instant();
    return outbox.hasLease(tenant, now, now.plus(DeliveryRoute.LONGEST_LEASE.multipliedBy(2)));
  }

  /** Delivers in the background from now on. */
  public synchronized void start() {
    if (thread == null && !workers.isShutdown()) {
      Thread background = Threads.named("docket-dispatcher").newThread(this::run);
      thread = background;
      background.start();
    }
  }

  /** Starts nothing more unless asked to, and gives the attempts under way a while to end. */
  public void stop() {
    stopPolling();
    CompletableFuture.allOf(
            running.values().stream().map(Running::done).toArray(CompletableFuture<?>[]::new))
        .completeOnTimeout(null, STOP_LIMIT.toMillis(), TimeUnit.MILLISECONDS)
        .join();
  }

  private void stopPolling() {
    Thread background;
    synchronized (this) {
      background = thread;
      thread = null;
    }
    wakeups.release();
    try {
      if (background != null) {
        background.join();
      }
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  /** Has the outbox read again, because a commit may have made an effect due. */
  public void wake() {
    if (wakeups.availablePermits() == 0) {
      wakeups.release();
    }
  }

  /**
   * Delivers every effect that is due by the clock, and those that they cause, until none is due.
   * Returns when the next one falls due.
   */
  public Optional<Instant> deliverDue() {
    long deadline = System.nanoTime() + DRAIN_LIMIT.toNanos();
    while (true) {
      List<Running> started = new ArrayList<>();
      Instant next = scan(started::add);
      if (started.isEmpty()) {
        return Optional.of(next).filter(Instant.MAX::isAfter);
      }
      if (System.nanoTime() - deadline > 0) {
        throw ErrorCode.BUDGET_EXCEEDED.refusal(
            "Effects were still falling due after " + DRAIN_LIMIT.toSeconds() + " seconds.");
      }
      started.forEach(work -> work.done().join());
    }
  }

  private void run() {
    LogTail.State seen = null;
    Instant next = Instant.MIN;
    boolean woken = true;
    while (Thread.currentThread().equals(thread)) {
      LogTail.State log = store.tail().state();
      if (role.get() == WriterRole.STANDBY) {
        seen = null;
        next = Instant.MAX;
      } else if (woken || !log.equals(seen) || !clock.instant().isBefore(next)) {
        seen = log;
        try {
          next = scanUnlessStopped();
        } catch (RuntimeException failure) {
          LOG.warn("The outbox could not be read: {}", Faults.problem(failure).message());
          next = clock.instant().plus(FAULT_BACKOFF);
        }
      }
      woken = await(next);
    }
  }

  private synchronized Instant scanUnlessStopped() {
    return Thread.currentThread().equals(thread) ? scan(work -> {}) : Instant.MAX;
  }

  private boolean await(Instant next) {
    Instant now = clock.instant();
    Duration wait =
        next.isAfter(now.plus(POLL_INTERVAL)) ? POLL_INTERVAL : Duration.between(now, next);
    try {
      boolean woken = wakeups.tryAcquire(wait.toNanos(), TimeUnit.NANOSECONDS);
      return wakeups.drainPermits() > 0 || woken;
    } catch (InterruptedException interrupted) {
      thread = null;
      return false;
    }
  }

  /**
   * Starts the due effects that have a free slot, passes all running work to {@code underWay}, and
   * returns when to scan again. Work that ends calls {@link #wake} itself.
   */
  private synchronized Instant scan(Consumer<Running> underWay) {
    backingOff.cleanUp();
    Instant now = clock.instant();
    // What ends after this may show in the snapshot as still due, so it counts as running.
    Map<String, Running> busy = new HashMap<>(running);
    List<Instant> later =
        new ArrayList<>(
            List.of(backingOff.estimatedSize() > 0 ? now.plus(FAULT_BACKOFF) : Instant.MAX));
    Map<DeliveryLane, List<OutboxReader.Item>> heads =
        store.read(
            snapshot -> {
              var outbox = new OutboxReader(snapshot);
              Map<DeliveryLane, List<OutboxReader.Item>> due = new LinkedHashMap<>();
              String paused = null;
              for (var next : outbox.lanes().entrySet()) {
                DeliveryLane lane = next.getKey();
                if (next.getValue().isAfter(now)) {
                  later.add(next.getValue());
                } else if (isDeliverable(lane) && freeSlots(lane, busy) > 0) {
                  paused = paused == null ? AbsentTenant.orDrainingIn(snapshot.log()) : paused;
                  due.put(lane, head(outbox, lane, paused));
                }
              }
              return due;
            });
    heads.forEach(
        (lane, items) -> {
          Set<List<Object>> seen = new HashSet<>();
          for (OutboxReader.Item item : items) {
            Instant dueAt = requireNonNull(item.state().dueAt());
            var plan = item.state().plan();
            List<Object> instance = List.of(item.tenant(), plan.entity(), plan.id());
            if (!seen.add(instance) && isOrdered(lane)) {
              continue; // It waits for its instance's first, even if that cannot start yet.
            }
            var work = new Running(lane, instance, new CompletableFuture<>());
            if (dueAt.isAfter(now)) {
              later.add(dueAt);
            } else if (mayStart(item.effectId(), work, busy)) {
              busy.put(item.effectId(), work);
              start(item, work);
            }
          }
        });
    busy.values().forEach(underWay);
    return Collections.min(later);
  }

  private List<OutboxReader.Item> head(OutboxReader outbox, DeliveryLane lane, String paused) {
    int limit = concurrency(lane) * LOOKAHEAD + (int) backingOff.estimatedSize();
    return isOrdered(lane)
        ? outbox.headInOrder(lane, paused, limit)
        : outbox.head(lane, paused, limit);
  }

  private boolean isOrdered(DeliveryLane lane) {
    return !lane.equals(DeliveryLane.RETURNS) && adapterRegistry.route(lane).adapter().isOrdered();
  }

  /** Effects for a target that is not configured here wait for a node that has it. */
  private boolean isDeliverable(DeliveryLane lane) {
    Optional<String> obstacle =
        lane.equals(DeliveryLane.RETURNS) ? Optional.empty() : adapterRegistry.obstacle(lane);
    if (obstacle.isPresent() && reported.add(lane)) {
      LOG.warn("Effects of {} are due and must wait: {}", lane.adapter(), obstacle.get());
    }
    return obstacle.isEmpty();
  }

  private int concurrency(DeliveryLane lane) {
    return lane.equals(DeliveryLane.RETURNS)
        ? CONCURRENT_RETURNS
        : adapterRegistry.route(lane).concurrency();
  }

  private long freeSlots(DeliveryLane lane, Map<String, Running> busy) {
    return concurrency(lane)
        - busy.values().stream().filter(work -> work.lane().equals(lane)).count();
  }

  private boolean mayStart(String effectId, Running work, Map<String, Running> busy) {
    DeliveryLane lane = work.lane();
    if (workers.isShutdown()
        || busy.containsKey(effectId)
        || backingOff.getIfPresent(effectId) != null
        || freeSlots(lane, busy) <= 0) {
      return false;
    }
    return !isOrdered(lane)
        || busy.values().stream()
            .noneMatch(
                other -> other.lane().equals(lane) && other.instance().equals(work.instance()));
  }

  private void start(OutboxReader.Item item, Running work) {
    running.put(item.effectId(), work);
    workers.execute(
        () -> {
          try {
            if (work.lane().equals(DeliveryLane.RETURNS)) {
              deliveryWorker.sendReturn(item);
            } else {
              deliveryWorker.deliver(item, adapterRegistry.route(work.lane()));
            }
          } catch (RuntimeException failure) {
            backingOff.put(item.effectId(), true);
            String cause = Faults.problem(failure).message();
            LOG.warn("Effect {} will be taken up again: {}", item.effectId(), cause);
          } finally {
            running.remove(item.effectId());
            work.done().complete(true);
            wake();
          }
        });
  }

  /** Stops permanently. */
  @Override
  public void close() {
    stopPolling();
    Threads.drain(workers);
    deliveryWorker.close();
  }
}
