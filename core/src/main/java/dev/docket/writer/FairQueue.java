package dev.docket.writer;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A bounded queue that serves tenants in turn, so that a busy one neither fills it nor keeps others
 * waiting.
 */
final class FairQueue<T> {
  private final int capacity;
  private final Map<String, Deque<T>> waiting = new LinkedHashMap<>();
  private int size;
  private boolean closed;

  FairQueue(int capacity) {
    this.capacity = capacity;
  }

  /**
   * A tenant may take only as many places as it leaves free, so there is always room for the next.
   */
  synchronized boolean offer(String tenant, T item) {
    Deque<T> own = waiting.get(tenant);
    if (closed || (own == null ? 0 : own.size()) >= capacity - size) {
      return false;
    }
    waiting.computeIfAbsent(tenant, key -> new ArrayDeque<>()).add(item);
    size++;
    notifyAll();
    return true;
  }

  /**
   * Whatever is waiting, up to a limit, once there is anything. Empty only when closed and drained.
   */
  synchronized List<T> take(int limit) throws InterruptedException {
    while (size == 0 && !closed) {
      wait();
    }
    List<T> taken = new ArrayList<>();
    while (size > 0 && taken.size() < limit) {
      String tenant = waiting.keySet().iterator().next();
      Deque<T> own = requireNonNull(waiting.remove(tenant));
      taken.add(own.remove());
      size--;
      if (!own.isEmpty()) {
        waiting.put(tenant, own);
      }
    }
    return taken;
  }

  synchronized int size() {
    return size;
  }

  synchronized void close() {
    closed = true;
    notifyAll();
  }
}
