package dev.docket.record;

import dev.docket.deployment.Program;
import dev.docket.log.LogReader;
import dev.docket.receipt.Receipts;
import dev.docket.state.State;

/** What a request is decided against: the writer's current batch, or a snapshot. */
public interface View {
  Program program();

  State state(String tenant);

  Receipts receipts();

  LogReader log();

  /** The clock of a decision's time limit. It leaves out any wait for the writer's turn. */
  default long workedNanos() {
    return System.nanoTime();
  }
}
