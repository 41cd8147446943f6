package dev.docket.simulation.scheduler;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/**
 * The JDK's ways to wait. Its locks, queues, pools and futures all come down to parking, so they
 * run as they are.
 */
public final class Waits {
  private Waits() {}

  @Replaces(LockSupport.class)
  public static void park() {
    parkNanos(Scheduler.NEVER);
  }

  @Replaces(LockSupport.class)
  public static void park(Object blocker) {
    parkNanos(Scheduler.NEVER);
  }

  @Replaces(LockSupport.class)
  public static void parkNanos(Object blocker, long nanos) {
    parkNanos(nanos);
  }

  @Replaces(LockSupport.class)
  public static void parkNanos(long nanos) {
    SimulatedThread self = SimulatedThread.current();
    if (self == null) {
      LockSupport.parkNanos(nanos);
      return;
    }
    self.parked = true;
    self.scheduler.await(self, () -> self.permit || self.isInterrupted(), nanos);
    self.parked = false;
    self.permit = false;
  }

  @Replaces(LockSupport.class)
  public static void unpark(Thread thread) {
    SimulatedThread other = SimulatedThread.of(thread);
    if (other == null) {
      LockSupport.unpark(thread);
      return;
    }
    other.permit = true;
    if (other.parked) {
      other.scheduler.wake(other);
      other.scheduler.mayPreempt(SimulatedThread.current());
    }
  }

  @Replaces(Thread.class)
  public static void yield() {
    SimulatedThread self = SimulatedThread.current();
    if (self == null) {
      Thread.yield();
    } else {
      self.scheduler.preempt(self);
    }
  }

  @Replaces(Thread.class)
  public static void sleep(long millis) throws InterruptedException {
    sleep(millis, 0);
  }

  @Replaces(Thread.class)
  public static void sleep(long millis, int nanos) throws InterruptedException {
    SimulatedThread self = SimulatedThread.current();
    if (self == null) {
      Thread.sleep(millis, nanos);
    } else {
      interruptibly(self, () -> false, TimeUnit.MILLISECONDS.toNanos(millis) + nanos);
    }
  }

  @Replaces(Thread.class)
  public static void join(Thread thread) throws InterruptedException {
    join(thread, 0);
  }

  @Replaces(Thread.class)
  public static void join(Thread thread, long millis) throws InterruptedException {
    SimulatedThread other = SimulatedThread.of(thread);
    if (other == null) {
      thread.join(millis);
      return;
    }
    SimulatedThread self = SimulatedThread.current();
    other.joiners.add(self);
    interruptibly(
        self,
        () -> other.ended,
        millis == 0 ? Scheduler.NEVER : TimeUnit.MILLISECONDS.toNanos(millis));
  }

  @Replaces(Thread.class)
  public static boolean isAlive(Thread thread) {
    SimulatedThread other = SimulatedThread.of(thread);
    return other == null ? thread.isAlive() : !other.ended;
  }

  // The JDK times these on one thread of its own, which would outlive a scheduler.

  @Replaces(CompletableFuture.class)
  public static <T> CompletableFuture<T> orTimeout(
      CompletableFuture<T> future, long timeout, TimeUnit unit) {
    return unlessDone(
        future, unit.toNanos(timeout), () -> future.completeExceptionally(new TimeoutException()));
  }

  @Replaces(CompletableFuture.class)
  public static <T> CompletableFuture<T> completeOnTimeout(
      CompletableFuture<T> future, T value, long timeout, TimeUnit unit) {
    return unlessDone(future, unit.toNanos(timeout), () -> future.complete(value));
  }

  @Replaces(CompletableFuture.class)
  public static Executor delayedExecutor(long delay, TimeUnit unit) {
    return delayedExecutor(delay, unit, task -> new SimulatedThread(task).start());
  }

  @Replaces(CompletableFuture.class)
  public static Executor delayedExecutor(long delay, TimeUnit unit, Executor executor) {
    return task ->
        unlessDone(new CompletableFuture<>(), unit.toNanos(delay), () -> executor.execute(task));
  }

  private static <T> CompletableFuture<T> unlessDone(
      CompletableFuture<T> future, long nanos, Runnable late) {
    if (!future.isDone()) {
      ScheduledFuture<?> alarm =
          SimulatedThread.current().process.timer().schedule(late, nanos, TimeUnit.NANOSECONDS);
      future.whenComplete((value, failure) -> alarm.cancel(false));
    }
    return future;
  }

  static void interruptibly(SimulatedThread self, BooleanSupplier condition, long timeoutNanos)
      throws InterruptedException {
    self.scheduler.await(
        self, () -> condition.getAsBoolean() || self.isInterrupted(), timeoutNanos);
    if (Thread.interrupted()) {
      throw new InterruptedException();
    }
  }
}
