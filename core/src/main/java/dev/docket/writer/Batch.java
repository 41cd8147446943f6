package dev.docket.writer;

import dev.docket.error.Correlation;
import dev.docket.error.Faults;
import dev.docket.error.Problem;
import dev.docket.error.RefusedException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.axonframework.commandhandling.GenericCommandResultMessage;
import org.axonframework.messaging.ResultMessage;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Commands that commit together, and the answers that they get if they do. */
final class Batch {
  private static final Logger LOG = LoggerFactory.getLogger(Batch.class);

  static final int MAX_SIZE = 256;

  /** It stops taking commands after this long, so that slow ones cannot keep the head locked. */
  private static final long BUDGET_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

  private final long createdNanos = System.nanoTime();
  private final List<Waiting> commands = new ArrayList<>();
  private final List<ResultMessage<?>> results = new ArrayList<>();
  private final boolean retry;
  private long begunNanos;

  /** A retry is one command of a batch that failed. */
  Batch(boolean retry) {
    this.retry = retry;
  }

  boolean isRetry() {
    return retry;
  }

  List<Waiting> commands() {
    return commands;
  }

  Duration age() {
    return Duration.ofNanos(System.nanoTime() - createdNanos);
  }

  /** How many more commands it takes. */
  int room() {
    return (retry ? 1 : MAX_SIZE) - commands.size();
  }

  /** Runs the commands that have joined it: at least one, and then until it is time to stop. */
  void run(Function<Waiting, ResultMessage<?>> handler, BooleanSupplier stop) {
    if (results.isEmpty()) {
      begunNanos = System.nanoTime();
    }
    do {
      results.add(handler.apply(commands.get(results.size())));
    } while (results.size() < commands.size() && !isOverdue() && !stop.getAsBoolean());
  }

  int handled() {
    return results.size();
  }

  boolean isOverdue() {
    return System.nanoTime() - begunNanos > BUDGET_NANOS;
  }

  /** Those that it had no time for. */
  List<Waiting> unhandled() {
    return commands.subList(results.size(), commands.size());
  }

  /** Gives every command the same refusal, with one line in the log and one errorId for all. */
  void refuse(RuntimeException cause) {
    String ids =
        commands.stream()
            .map(Waiting::correlationId)
            .filter(Objects::nonNull)
            .distinct()
            .collect(Collectors.joining(","));
    Problem problem = Correlation.during(ids.isEmpty() ? null : ids, () -> Faults.problem(cause));
    results.clear();
    results.addAll(
        Collections.nCopies(
            commands.size(), new GenericCommandResultMessage<>(new RefusedException(problem))));
  }

  void answer() {
    for (int i = 0; i < commands.size(); i++) {
      try {
        commands.get(i).callback().accept(results.get(i));
      } catch (RuntimeException callbackFailure) {
        LOG.warn("A command's callback failed", callbackFailure);
      }
    }
    commands.clear(); // An idle writer still holds its last batch.
    results.clear();
  }
}
