package dev.docket.internal.projection.query;

import static java.util.Objects.requireNonNull;

import dev.docket.internal.support.Faults;
import dev.docket.internal.support.Threads;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/**
 * Runs each tenant's tasks one at a time, in order, with tenants taking turns on a few threads.
 * After a task its tenant waits as long as the task took, so none uses more than half a thread.
 * Callers bound the number of tasks.
 */
final class TenantScheduler implements AutoCloseable {
  private final ScheduledThreadPoolExecutor threads;

  /** A tenant is here while one of its steps is scheduled or running. */
  private final Map<String, Queue<Runnable>> waiting = new HashMap<>();

  TenantScheduler(String name, int threadCount) {
    threads = new ScheduledThreadPoolExecutor(threadCount, Threads.named(name));
    threads.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
    threads.setRejectedExecutionHandler((step, stopped) -> {});
  }

  synchronized void submit(String tenant, Runnable task) {
    if (!waiting.containsKey(tenant)) {
      threads.execute(() -> step(tenant));
    }
    waiting.computeIfAbsent(tenant, idle -> new ArrayDeque<>()).add(task);
  }

  @SuppressWarnings("FutureReturnValueIgnored") // A step reports its own failures.
  private void step(String tenant) {
    Runnable task;
    synchronized (this) {
      task = requireNonNull(waiting.get(tenant)).poll();
      if (task == null) {
        waiting.remove(tenant);
        return;
      }
    }
    long startedNanos = System.nanoTime();
    Faults.reporting("A tenant's task failed", task).run();
    threads.schedule(() -> step(tenant), System.nanoTime() - startedNanos, TimeUnit.NANOSECONDS);
  }

  @Override
  public void close() {
    Threads.drain(threads);
  }
}
