package dev.docket.simulation.scheduler;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.NavigableSet;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;

/**
 * Gives threads their turns. One runs until it waits or is preempted, and the seed then picks the
 * next among those that are ready. When none is, the clock jumps to the first timer. Only the
 * thread whose turn it is touches this state.
 */
public final class Scheduler {
  static final long NEVER = Long.MAX_VALUE;

  /** Timers are rounded up to this. The JDK spins through shorter waits, which would never end. */
  private static final long TICK_NANOS = 10_000;

  /** How long other threads get to end after the first has, in virtual time. */
  private static final Duration EXIT_LIMIT = Duration.ofMinutes(2);

  /** How many real seconds one turn may take. They are counted, so a stopped JVM loses only one. */
  private static final int TURN_LIMIT_SECONDS = 300;

  private static final int PREEMPT_ONE_IN = 16;
  private static final Comparator<SimulatedThread> BY_AGE =
      Comparator.comparingInt(thread -> thread.serial);

  /** For the code that is being run. It is apart from the stream that picks threads. */
  final SplittableRandom entropy;

  final Monitors monitors = new Monitors(this);
  long nowNanos;

  private final SplittableRandom choices;
  private final Set<SimulatedThread> alive = new LinkedHashSet<>();

  /** Sorted, so that a pick does not depend on the order in which they were woken. */
  private final List<SimulatedThread> ready = new ArrayList<>();

  private final NavigableSet<SimulatedThread> timers =
      new TreeSet<>(
          Comparator.<SimulatedThread>comparingLong(thread -> thread.wakeNanos)
              .thenComparing(BY_AGE));
  private final CompletableFuture<Throwable> outcome = new CompletableFuture<>();
  private int started;
  private volatile long turns;
  private volatile SimulatedThread running;

  private Scheduler(long seed) {
    choices = new SplittableRandom(seed);
    entropy = choices.split();
  }

  /**
   * Runs the work, and every thread that it starts, to the end. Throws what any of them threw, or
   * an {@link AssertionError} if they deadlock or outlive the work.
   */
  public static void run(long seed, Runnable work) {
    var scheduler = new Scheduler(seed);
    var first = new SimulatedThread(() -> scheduler.runFirst(work), "simulation");
    first.startIn(scheduler, new SimulatedProcess());
    scheduler.handOver(scheduler.pick());
    Throwable failure = scheduler.awaitOutcome();
    if (failure != null) {
      throw failure instanceof AssertionError known ? known : new AssertionError(failure);
    }
  }

  /** Lets time pass for the calling thread, as a slow call does. Does nothing on a real thread. */
  public static void delay(long nanos) {
    SimulatedThread self = SimulatedThread.current();
    if (self != null && self.pins == 0) {
      self.scheduler.await(self, () -> false, nanos);
    }
  }

  private void runFirst(Runnable work) {
    SimulatedThread self = SimulatedThread.current();
    try {
      work.run();
    } finally {
      long deadline = nowNanos + EXIT_LIMIT.toNanos();
      while (alive.size() > 1 && nowNanos < deadline) {
        await(self, () -> false, TimeUnit.SECONDS.toNanos(1));
      }
    }
    if (alive.size() > 1) {
      alive.remove(self);
      throw new AssertionError("Threads were left running" + stacks(alive));
    }
  }

  private Throwable awaitOutcome() {
    for (int seconds = 0; seconds < TURN_LIMIT_SECONDS; ) {
      long seen = turns;
      try {
        return outcome.get(1, TimeUnit.SECONDS);
      } catch (TimeoutException stillRunning) {
        seconds = seen == turns ? seconds + 1 : 0;
      } catch (InterruptedException | ExecutionException failure) {
        return failure;
      }
    }
    return new AssertionError(
        "A thread spins, or waits in a way that is not simulated" + stacks(Set.of(running)));
  }

  /** False within the scheduler's own work, and between turns. */
  boolean isRunning(SimulatedThread thread) {
    return running == thread;
  }

  void admit(SimulatedThread thread) {
    thread.serial = ++started;
    alive.add(thread);
    wake(thread);
  }

  /** Passes the turn on for the last time. A failure, or the last thread's end, ends the run. */
  void exit(SimulatedThread self, Throwable failure) {
    alive.remove(self);
    if (failure != null || alive.isEmpty()) {
      outcome.complete(failure);
    } else {
      handOver(pick());
    }
  }

  /** Waits until the condition holds, which is tested after each {@link #wake}, or time is up. */
  void await(SimulatedThread self, BooleanSupplier condition, long timeoutNanos) {
    long deadline =
        timeoutNanos > NEVER / 2
            ? NEVER
            : (nowNanos + timeoutNanos + TICK_NANOS - 1) / TICK_NANOS * TICK_NANOS;
    while (!condition.getAsBoolean() && nowNanos < deadline) {
      if (deadline != NEVER) {
        setTimer(self, deadline);
      }
      suspend(self);
    }
  }

  void wake(SimulatedThread thread) {
    int index = Collections.binarySearch(ready, thread, BY_AGE);
    if (index < 0 && thread != running && alive.contains(thread)) {
      timers.remove(thread);
      ready.add(-index - 1, thread);
    }
  }

  /** Now and then lets another thread go first. */
  void mayPreempt(SimulatedThread self) {
    if (self.pins == 0 && choices.nextInt(PREEMPT_ONE_IN) == 0) {
      preempt(self);
    }
  }

  void preempt(SimulatedThread self) {
    running = null;
    wake(self);
    suspend(self);
  }

  private void suspend(SimulatedThread self) {
    running = null;
    SimulatedThread next = pick();
    if (next == self) {
      running = self;
    } else {
      monitors.suspended(self);
      self.endTurn();
      handOver(next);
      self.awaitTurn();
      monitors.resumed(self);
    }
  }

  private void handOver(SimulatedThread next) {
    if (next == null) {
      outcome.complete(new AssertionError("Every thread waits for another" + stacks(alive)));
    } else {
      running = next;
      turns++;
      next.beginTurn();
    }
  }

  /** Null if no thread can ever run. */
  private SimulatedThread pick() {
    running = null;
    while (!ready.isEmpty() || !timers.isEmpty()) {
      if (ready.isEmpty()) {
        nowNanos = timers.first().wakeNanos;
        while (!timers.isEmpty() && timers.first().wakeNanos == nowNanos) {
          wake(timers.first());
        }
      }
      SimulatedThread next = ready.remove(ready.size() == 1 ? 0 : choices.nextInt(ready.size()));
      if (next.process.frozenUntilNanos <= nowNanos) {
        return next;
      }
      setTimer(next, next.process.frozenUntilNanos);
    }
    return null;
  }

  private void setTimer(SimulatedThread thread, long wakeNanos) {
    thread.wakeNanos = wakeNanos;
    timers.add(thread);
  }

  private static String stacks(Set<SimulatedThread> threads) {
    return threads.stream()
        .map(
            thread ->
                Arrays.stream(thread.getStackTrace())
                    .map(frame -> "\n    at " + frame)
                    .collect(Collectors.joining("", "\n  " + thread.getName(), "")))
        .collect(Collectors.joining());
  }
}
