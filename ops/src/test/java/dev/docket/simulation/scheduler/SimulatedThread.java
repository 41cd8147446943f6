package dev.docket.simulation.scheduler;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/**
 * Is made in place of a {@link Thread}. If a scheduler runs the thread that starts it, it runs only
 * in its turns.
 */
public final class SimulatedThread extends Thread {
  Scheduler scheduler;
  SimulatedProcess process;
  int serial;
  long wakeNanos;

  /** {@link LockSupport}'s permit, and whether the thread is waiting for it. */
  boolean permit;

  boolean parked;

  /** How many real monitors it holds. It is not preempted meanwhile. */
  int pins;

  /** The simulated monitors that it is in, innermost last. */
  final List<Object> held = new ArrayList<>();

  /** The monitor that it has let go of in {@link Object#wait}, and whether it has been notified. */
  Object released;

  boolean notified;

  /** The monitor that it is waiting to enter. */
  Object wanted;

  final List<SimulatedThread> joiners = new ArrayList<>();
  boolean ended;

  /** Stands for the interrupt flag between turns, where the real one would end every real park. */
  private boolean interruptDue;

  private volatile boolean hasTurn;

  public SimulatedThread(Runnable work) {
    super(work);
  }

  public SimulatedThread(Runnable work, String name) {
    super(work, name);
  }

  public SimulatedThread(ThreadGroup group, Runnable work, String name, long stackBytes) {
    super(group, work, name, stackBytes);
  }

  /** Null unless a scheduler runs the calling thread. */
  static SimulatedThread current() {
    return of(currentThread());
  }

  static SimulatedThread of(Thread thread) {
    return thread instanceof SimulatedThread own && own.scheduler != null ? own : null;
  }

  @Override
  public void start() {
    SimulatedThread parent = current();
    if (parent == null) {
      super.start();
    } else {
      startIn(parent.scheduler, parent.process);
    }
  }

  void startIn(Scheduler scheduler, SimulatedProcess process) {
    this.scheduler = scheduler;
    this.process = process;
    setDaemon(true);
    super.start();
    scheduler.admit(this);
  }

  @Override
  public void run() {
    if (scheduler == null) {
      super.run();
      return;
    }
    awaitTurn();
    Throwable failure = null;
    try {
      super.run();
    } catch (RuntimeException | Error uncaught) {
      failure = uncaught;
    }
    ended = true;
    joiners.forEach(scheduler::wake);
    scheduler.exit(this, failure);
  }

  @Override
  public void interrupt() {
    if (scheduler == null || this == currentThread()) {
      super.interrupt();
    } else {
      interruptDue = true;
      scheduler.wake(this);
    }
  }

  @Override
  public boolean isInterrupted() {
    return interruptDue || super.isInterrupted();
  }

  void beginTurn() {
    hasTurn = true;
    LockSupport.unpark(this);
  }

  void endTurn() {
    interruptDue = interrupted();
    hasTurn = false;
  }

  void awaitTurn() {
    while (!hasTurn) {
      LockSupport.park();
    }
    if (interruptDue) {
      interruptDue = false;
      super.interrupt();
    }
  }
}
