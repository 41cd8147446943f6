package dev.docket.internal.action.execution;

import dev.docket.internal.action.state.State;
import dev.docket.internal.deployment.Program;
import dev.docket.internal.log.LogReader;
import dev.docket.internal.log.ReceiptLookup;

/** What a request is decided against: the writer's current batch, or a snapshot. */
public interface ExecutionView {
  Program program();

  /** The program of any generation up to the one in force. */
  Program program(long generation);

  State state(String tenant);

  /** Announces instances that are about to be read, so that a few queries can serve them all. */
  default void prefetch(NamedInstances instances) {}

  ReceiptLookup receipts();

  Uploads uploads();

  LogReader log();

  /** The clock of a decision's time limit. It leaves out any wait for the writer's turn. */
  default long workedNanos() {
    return System.nanoTime();
  }
}
