package dev.docket.internal.assembly;

import dev.docket.internal.support.Faults;
import java.util.ArrayDeque;
import java.util.Deque;

/**
 * Runs closing steps in reverse order of their addition. A step that fails does not stop the rest.
 */
final class CloseStack implements AutoCloseable {
  private final Deque<Runnable> steps = new ArrayDeque<>();

  synchronized void add(Runnable step) {
    steps.add(step);
  }

  /** Adds a step that runs after all others. */
  synchronized void addToRunLast(Runnable step) {
    steps.addFirst(step);
  }

  @Override
  public synchronized void close() {
    while (!steps.isEmpty()) {
      try {
        steps.removeLast().run();
      } catch (RuntimeException | Error failure) {
        Faults.report("A part of Docket did not close cleanly", failure);
      }
    }
  }
}
