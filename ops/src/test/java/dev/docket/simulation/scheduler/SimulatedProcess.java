package dev.docket.simulation.scheduler;

import java.time.Duration;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Threads that freeze together. A thread belongs to the process of the one that started it. */
public final class SimulatedProcess {
  private final ScheduledThreadPoolExecutor timer =
      new ScheduledThreadPoolExecutor(1, work -> new SimulatedThread(work, "timer"));

  long frozenUntilNanos;

  public SimulatedProcess() {
    timer.setRemoveOnCancelPolicy(true);
    timer.setKeepAliveTime(1, TimeUnit.SECONDS);
    timer.allowCoreThreadTimeOut(true);
  }

  ScheduledExecutorService timer() {
    return timer;
  }

  /** Runs the work on the calling thread, as a part of this process. */
  public <T> T call(Supplier<T> work) {
    SimulatedThread self = SimulatedThread.current();
    if (self == null) {
      return work.get();
    }
    SimulatedProcess home = self.process;
    self.process = this;
    try {
      Scheduler.delay(frozenUntilNanos - self.scheduler.nowNanos);
      return work.get();
    } finally {
      self.process = home;
    }
  }

  /** Gives its threads no turn for a while, as {@code SIGSTOP} does. False on real threads. */
  public boolean freeze(Duration time) {
    SimulatedThread self = SimulatedThread.current();
    if (self != null) {
      frozenUntilNanos = self.scheduler.nowNanos + time.toNanos();
    }
    return self != null;
  }
}
