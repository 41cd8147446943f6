package dev.docket.internal.log.writer;

import dev.docket.error.Problem;
import dev.docket.error.RefusedException;
import dev.docket.internal.support.Correlation;
import dev.docket.internal.support.Faults;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.axonframework.commandhandling.GenericCommandResultMessage;
import org.axonframework.messaging.ResultMessage;

/** Commands that commit together, and the answers that they get if they do. */
final class Batch {
  static final int MAX_SIZE = 256;

  /**
   * The limit on the size of a batch's events. Until the batch is answered, memory holds several
   * copies of them.
   */
  static final long MAX_BYTES = Math.min(2 << 20, Runtime.getRuntime().maxMemory() / 512);

  /**
   * A batch stops running commands after this long, so that slow ones cannot keep the head locked.
   */
  private static final long BUDGET_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

  private final long createdNanos = System.nanoTime();
  private final List<PendingCommand> commands = new ArrayList<>();
  private final List<ResultMessage<?>> results = new ArrayList<>();
  private final boolean retry;
  private long begunNanos;
  private long decidingNanos;
  private boolean ofSeveralTenants;

  /** A retry holds a single command from a batch that failed. */
  Batch(boolean retry) {
    this.retry = retry;
  }

  boolean isRetry() {
    return retry;
  }

  List<PendingCommand> commands() {
    return commands;
  }

  Duration age() {
    return Duration.ofNanos(System.nanoTime() - createdNanos);
  }

  int remainingCapacity() {
    return (retry ? 1 : MAX_SIZE) - commands.size();
  }

  /** Runs its next command, and returns how long that took. */
  long runNext(Function<PendingCommand, ResultMessage<?>> handler) {
    long start = System.nanoTime();
    if (results.isEmpty()) {
      begunNanos = start;
    }
    PendingCommand next = unhandled().get(0);
    ofSeveralTenants = holdsOtherThan(next.tenant());
    results.add(handler.apply(next));
    long nanos = System.nanoTime() - start;
    decidingNanos += nanos;
    return nanos;
  }

  long decidingNanos() {
    return decidingNanos;
  }

  /** Whether it has run a command of any tenant but this one. */
  boolean holdsOtherThan(String tenant) {
    return ofSeveralTenants || (!results.isEmpty() && !commands.get(0).tenant().equals(tenant));
  }

  int handled() {
    return results.size();
  }

  boolean isOverdue() {
    return System.nanoTime() - begunNanos > BUDGET_NANOS;
  }

  /** The commands that have not been run yet. */
  List<PendingCommand> unhandled() {
    return commands.subList(results.size(), commands.size());
  }

  /** Gives every command the same refusal, with one line in the log and one errorId for all. */
  void refuse(Throwable cause) {
    String ids =
        commands.stream()
            .map(PendingCommand::correlationId)
            .filter(Objects::nonNull)
            .distinct()
            .collect(Collectors.joining(","));
    Problem problem = Correlation.during(ids.isEmpty() ? null : ids, () -> Faults.problem(cause));
    results.clear();
    results.addAll(
        Collections.nCopies(
            commands.size(), new GenericCommandResultMessage<>(new RefusedException(problem))));
  }

  /** Passes each command and its answer to the recipient, then forgets them. */
  void answer(BiConsumer<PendingCommand, ResultMessage<?>> recipient) {
    for (int i = 0; i < commands.size(); i++) {
      recipient.accept(commands.get(i), results.get(i));
    }
    commands.clear(); // An idle writer still holds its last batch.
    results.clear();
  }
}
