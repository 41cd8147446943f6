package dev.docket.simulation.scheduler;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/**
 * Stands in for {@code synchronized}, since a thread that blocked on a real monitor would keep its
 * turn. Only a suspended thread can be in the way, so an uncontended entry is a short search.
 */
public final class Monitors {
  private final Scheduler scheduler;

  /** The suspended threads that are in a monitor, or waiting to enter one. */
  private final List<SimulatedThread> involved = new ArrayList<>();

  Monitors(Scheduler scheduler) {
    this.scheduler = scheduler;
  }

  public static void enter(Object monitor) {
    SimulatedThread self = SimulatedThread.current();
    if (self != null) {
      self.scheduler.monitors.awaitFree(self, monitor);
      self.held.add(monitor);
    }
  }

  /** Leaves the monitor that was entered last. */
  public static void exit() {
    SimulatedThread self = SimulatedThread.current();
    if (self != null) {
      self.scheduler.monitors.wakeEntrants(self.held.remove(self.held.size() - 1));
    }
  }

  /**
   * Precedes the entry into a monitor that stays real. Its holder is never preempted, but may have
   * to wait, so the monitor is simulated as well.
   */
  public static void pin(Object monitor) {
    SimulatedThread self = SimulatedThread.current();
    if (self != null && self.scheduler.isRunning(self)) {
      enter(monitor);
      self.pins++;
    }
  }

  public static void unpin() {
    SimulatedThread self = SimulatedThread.current();
    if (self != null && self.scheduler.isRunning(self)) {
      self.pins--;
      exit();
    }
  }

  @Replaces(Thread.class)
  public static boolean holdsLock(Object monitor) {
    SimulatedThread self = SimulatedThread.current();
    return self == null
        ? Thread.holdsLock(monitor)
        : self.held.stream().anyMatch(own -> own == monitor);
  }

  @Replaces(Object.class)
  public static void wait(Object monitor) throws InterruptedException {
    wait(monitor, 0, 0);
  }

  @Replaces(Object.class)
  public static void wait(Object monitor, long millis) throws InterruptedException {
    wait(monitor, millis, 0);
  }

  @Replaces(Object.class)
  public static void wait(Object monitor, long millis, int nanos) throws InterruptedException {
    SimulatedThread self = SimulatedThread.current();
    if (self == null) {
      monitor.wait(millis, nanos);
      return;
    }
    Monitors monitors = self.scheduler.monitors;
    long timeout = millis + nanos == 0 ? Scheduler.NEVER : TimeUnit.MILLISECONDS.toNanos(millis);
    self.released = monitor;
    self.notified = false;
    monitors.wakeEntrants(monitor);
    try {
      Waits.interruptibly(self, () -> self.notified, Math.max(timeout, nanos));
    } finally {
      monitors.awaitFree(self, monitor);
      self.released = null;
    }
  }

  /** Wakes every waiter, which the contract of {@link Object#wait} allows. */
  @Replaces(Object.class)
  public static void notify(Object monitor) {
    notifyAll(monitor);
  }

  @Replaces(Object.class)
  public static void notifyAll(Object monitor) {
    SimulatedThread self = SimulatedThread.current();
    if (self == null) {
      monitor.notifyAll();
      return;
    }
    for (SimulatedThread other : self.scheduler.monitors.involved) {
      if (other.released == monitor) {
        other.notified = true;
        self.scheduler.wake(other);
      }
    }
  }

  void suspended(SimulatedThread thread) {
    if (!thread.held.isEmpty() || thread.wanted != null) {
      involved.add(thread);
    }
  }

  void resumed(SimulatedThread thread) {
    involved.remove(thread);
  }

  private void awaitFree(SimulatedThread self, Object monitor) {
    if (isHeld(monitor)) {
      self.wanted = monitor;
      scheduler.await(self, () -> !isHeld(monitor), Scheduler.NEVER);
      self.wanted = null;
    }
  }

  private boolean isHeld(Object monitor) {
    for (int i = 0; i < involved.size(); i++) {
      SimulatedThread other = involved.get(i);
      for (int depth = 0; depth < other.held.size(); depth++) {
        if (other.held.get(depth) == monitor && other.released != monitor) {
          return true;
        }
      }
    }
    return false;
  }

  private void wakeEntrants(Object monitor) {
    for (int i = 0; i < involved.size(); i++) {
      if (involved.get(i).wanted == monitor) {
        scheduler.wake(involved.get(i));
      }
    }
  }
}
