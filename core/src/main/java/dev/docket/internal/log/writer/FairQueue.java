package dev.docket.internal.log.writer;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.function.BooleanSupplier;

/**
 * A bounded queue that serves first the tenant on which least time has been spent, so that a busy
 * or costly one neither fills it nor keeps others waiting. A tenant's own items keep their order.
 * An item holds a place until it is taken, and its bytes until it is released.
 */
@SuppressWarnings("NonAtomicVolatileUpdate") // The size changes only under the lock.
final class FairQueue<T extends FairQueue.Item> {
  /**
   * A tenant's first item is admitted without free bytes if it is this small. The limit on the
   * number of items bounds those.
   */
  private static final int SMALL_BYTES = 8 << 10;

  /** How many tenants with no items have their time remembered. */
  private static final int MAX_IDLE_TENANTS = 4_096;

  /** A tenant's expected cost is a moving average over about this many items. */
  private static final int AVERAGED_ITEMS = 16;

  private final int capacity;
  private final long capacityBytes;

  /** The queues of tenants that have unreleased items. */
  private final Map<String, TenantQueue<T>> active = new HashMap<>();

  /** The queues of the other tenants, the longest idle first. */
  private final Map<String, TenantQueue<T>> idle = new LinkedHashMap<>();

  /** The queues that have items to take. */
  private final Set<TenantQueue<T>> waiting = new LinkedHashSet<>();

  /**
   * The time spent on the tenant that was last served first. A tenant that returns starts from here
   * at least, so it earns no credit while idle.
   */
  private long floorNanos;

  private volatile int size;
  private long bytes;
  private boolean closed;

  /** An item in the queue. Its tenant and size must not change. */
  interface Item {
    String tenant();

    long bytes();
  }

  private static final class TenantQueue<T> {
    final Deque<T> items = new ArrayDeque<>();
    final Set<T> taken = new HashSet<>();
    long bytes;
    long spentNanos;
    long expectedNanos = 1;
    int averaged;
  }

  /**
   * A tenant's rank during one call of take, assuming that each item taken from it so far costs the
   * expected time.
   */
  private record Candidate<T>(TenantQueue<T> queue, long spentNanos, int order) {}

  FairQueue(int capacity, long capacityBytes) {
    this.capacityBytes = capacityBytes;
    this.capacity = capacity;
  }

  /**
   * Adds an item, or returns false. A tenant may hold only as many places as it leaves free, so
   * there is always room for another tenant. The same rule applies to bytes, though its last item
   * may overshoot.
   */
  synchronized boolean offer(T item) {
    TenantQueue<T> own = active.get(item.tenant());
    int ownPlaces = own == null ? 0 : own.items.size();
    long ownBytes = own == null ? 0 : own.bytes;
    if (closed
        || ownPlaces >= capacity - size
        || (ownBytes >= capacityBytes - bytes && (ownBytes > 0 || item.bytes() > SMALL_BYTES))) {
      return false;
    }
    if (own == null) {
      own = idle.containsKey(item.tenant()) ? idle.remove(item.tenant()) : new TenantQueue<>();
      active.put(item.tenant(), own);
    }
    if (waiting.add(own)) {
      own.spentNanos = Math.max(own.spentNanos, floorNanos);
    }
    own.items.add(item);
    own.bytes += item.bytes();
    bytes += item.bytes();
    size++;
    notifyAll();
    return true;
  }

  /**
   * Waits for an item, then takes up to {@code limit}. The result is empty only if the queue is
   * closed and drained, or if {@code enough} is true. That is checked again after each {@link
   * #wake}.
   */
  synchronized List<T> take(int limit, BooleanSupplier enough) throws InterruptedException {
    while (size == 0 && !closed && !enough.getAsBoolean()) {
      wait();
    }
    PriorityQueue<Candidate<T>> candidates =
        new PriorityQueue<>(
            Comparator.<Candidate<T>>comparingLong(Candidate::spentNanos)
                .thenComparingInt(Candidate::order));
    for (TenantQueue<T> queue : waiting) {
      if (!queue.items.isEmpty()) {
        candidates.add(new Candidate<>(queue, queue.spentNanos, candidates.size()));
      }
    }
    if (!candidates.isEmpty()) {
      floorNanos = Math.max(floorNanos, candidates.element().spentNanos());
    }
    List<T> taken = new ArrayList<>(Math.min(size, limit));
    while (!candidates.isEmpty() && taken.size() < limit) {
      Candidate<T> candidate = candidates.remove();
      TenantQueue<T> queue = candidate.queue();
      queue.taken.add(queue.items.element());
      taken.add(queue.items.remove());
      size--;
      if (queue.items.isEmpty()) {
        waiting.remove(queue);
      } else {
        candidates.add(
            new Candidate<>(
                queue, candidate.spentNanos() + queue.expectedNanos, candidate.order()));
      }
    }
    return taken;
  }

  /** Returns a taken item to the front of its tenant's queue. */
  synchronized void putBack(T item) {
    TenantQueue<T> own = queueOf(item);
    waiting.add(own);
    own.items.addFirst(item);
    own.taken.remove(item);
    size++;
  }

  /** Counts the time that an item took against its tenant. */
  synchronized void charge(T item, long nanos) {
    TenantQueue<T> own = queueOf(item);
    own.spentNanos += nanos;
    own.averaged = Math.min(AVERAGED_ITEMS, own.averaged + 1);
    own.expectedNanos = Math.max(1, own.expectedNanos + (nanos - own.expectedNanos) / own.averaged);
  }

  /**
   * The time that an item is expected to take: the average of its tenant's recent items. One slow
   * item counts for little, since the writer may only have waited for a core or for the collector.
   */
  synchronized long expectedNanos(T item) {
    return queueOf(item).expectedNanos;
  }

  /** Whether any tenant but this one has an item, taken or not. */
  synchronized boolean holdsOtherThan(String tenant) {
    return active.size() > (active.containsKey(tenant) ? 1 : 0);
  }

  /** Frees the bytes of an item that was taken. False if it has been released already. */
  synchronized boolean release(T item) {
    TenantQueue<T> own = active.get(item.tenant());
    if (own == null || !own.taken.remove(item)) {
      return false;
    }
    own.bytes -= item.bytes();
    bytes -= item.bytes();
    if (own.taken.isEmpty() && own.items.isEmpty()) {
      active.remove(item.tenant());
      idle.put(item.tenant(), own);
      if (idle.size() > MAX_IDLE_TENANTS) {
        idle.remove(idle.keySet().iterator().next());
      }
    }
    return true;
  }

  /** The items that were taken, and are not released. */
  synchronized List<T> taken() {
    return active.values().stream().flatMap(queue -> queue.taken.stream()).toList();
  }

  synchronized void wake() {
    notifyAll();
  }

  /** It takes no lock, so it may be polled. */
  int size() {
    return size;
  }

  /** Takes no more offers. */
  synchronized void close() {
    closed = true;
    notifyAll();
  }

  synchronized boolean isClosed() {
    return closed;
  }

  private TenantQueue<T> queueOf(T item) {
    return requireNonNull(active.get(item.tenant()), "The item has been released");
  }
}
