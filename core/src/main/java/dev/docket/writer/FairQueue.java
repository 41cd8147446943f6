package dev.docket.writer;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElseGet;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;

/**
 * A bounded queue that serves tenants in turn, so that a busy one neither fills it nor keeps others
 * waiting.
 */
final class FairQueue<T> {
  /** A tenant's first item needs no free bytes if it is this small: the places bound those. */
  private static final int SMALL_BYTES = 8 << 10;

  private final int capacity;
  private final long capacityBytes;
  private final Map<String, Line<T>> waiting = new LinkedHashMap<>();
  private int size;
  private long bytes;
  private boolean closed;

  private record Weighed<T>(T item, long bytes) {}

  private static final class Line<T> {
    final Deque<Weighed<T>> items = new ArrayDeque<>();
    long bytes;
  }

  FairQueue(int capacity, long capacityBytes) {
    this.capacityBytes = capacityBytes;
    this.capacity = capacity;
  }

  /**
   * A tenant may take only as many places as it leaves free, so there is always room for the next.
   * The same goes for bytes, where its last item may overshoot.
   */
  synchronized boolean offer(String tenant, T item, long itemBytes) {
    Line<T> own = requireNonNullElseGet(waiting.get(tenant), Line::new);
    if (closed
        || own.items.size() >= capacity - size
        || (own.bytes >= capacityBytes - bytes && (own.bytes > 0 || itemBytes > SMALL_BYTES))) {
      return false;
    }
    waiting.putIfAbsent(tenant, own);
    own.items.add(new Weighed<>(item, itemBytes));
    own.bytes += itemBytes;
    bytes += itemBytes;
    size++;
    notifyAll();
    return true;
  }

  /**
   * Whatever is waiting, up to a limit, once there is anything. Empty only when closed and drained,
   * or when {@code enough} holds, which is asked again after each {@link #wake}.
   */
  synchronized List<T> take(int limit, BooleanSupplier enough) throws InterruptedException {
    while (size == 0 && !closed && !enough.getAsBoolean()) {
      wait();
    }
    List<T> taken = new ArrayList<>();
    while (size > 0 && taken.size() < limit) {
      String tenant = waiting.keySet().iterator().next();
      Line<T> own = requireNonNull(waiting.remove(tenant));
      Weighed<T> next = own.items.remove();
      taken.add(next.item());
      own.bytes -= next.bytes();
      bytes -= next.bytes();
      size--;
      if (!own.items.isEmpty()) {
        waiting.put(tenant, own);
      }
    }
    return taken;
  }

  synchronized void wake() {
    notifyAll();
  }

  synchronized int size() {
    return size;
  }

  synchronized void close() {
    closed = true;
    notifyAll();
  }
}
