package dev.docket.internal.bus;

import dev.docket.error.Problem;
import dev.docket.error.RefusedException;
import org.axonframework.commandhandling.CommandExecutionException;
import org.axonframework.queryhandling.QueryExecutionException;

/**
 * Refusals as Axon's buses carry them. A connector sends on only an exception's details, which Axon
 * looks for among its causes. A caller in this process still catches a {@link RefusedException}.
 */
final class BusRefusals {
  private BusRefusals() {}

  static RefusedException ofCommand(Problem problem) {
    return new RefusedException(
        problem, new CommandExecutionException(problem.message(), null, problem, false));
  }

  static RefusedException ofQuery(Problem problem) {
    return new RefusedException(
        problem, new QueryExecutionException(problem.message(), null, problem, false));
  }
}
