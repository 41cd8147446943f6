package dev.docket.internal.projection.migration;

import dev.docket.error.ErrorCode;
import dev.docket.error.Problem;
import dev.docket.error.RefusedException;
import dev.docket.error.StoreUnavailableException;
import dev.docket.internal.deployment.DeploymentRefusals;
import dev.docket.internal.projection.tenancy.DirectoryReader;
import dev.docket.internal.support.Correlation;
import dev.docket.internal.support.Faults;
import dev.docket.internal.support.Threads;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * The logs that a deployment must reach. It runs a step on all of them side by side, and names the
 * log in each refusal. A single log's steps run on the caller's thread, and refuse as they are.
 */
final class DeploymentLogs {
  private static final Duration KEEP_LOCK_INTERVAL = Duration.ofSeconds(1);

  private final List<DeploymentParticipant> all;

  /**
   * @param all {@code main} first, and then in the order in which all nodes lock them
   */
  DeploymentLogs(List<DeploymentParticipant> all) {
    this.all = all;
  }

  DeploymentParticipant main() {
    return all.get(0);
  }

  List<DeploymentParticipant> all() {
    return all;
  }

  boolean isSingle() {
    return all.size() == 1;
  }

  /** Refuses if {@code main} lists a log that is not among these. */
  void requireComplete(DirectoryReader directory) {
    for (String name : directory.furtherLogs().keySet()) {
      if (all.stream().noneMatch(log -> log.name().equals(name))) {
        throw ErrorCode.STORE_UNAVAILABLE.refusal(
            "This node was started without the log %s, so it cannot deploy. Try another node."
                .formatted(name));
      }
    }
  }

  /** Runs a step on each log but {@code main}. */
  void onFurther(Consumer<DeploymentParticipant> step) {
    sideBySide(all.subList(1, all.size()), log -> log, step, log -> {});
  }

  /** Runs a step of each preparation. Those that finish early keep their locks meanwhile. */
  void onEach(List<Preparation> preparations, Consumer<Preparation> step) {
    if (isSingle()) {
      preparations.forEach(step);
    } else {
      sideBySide(preparations, Preparation::log, step, Preparation::requireLock);
    }
  }

  /** Takes each preparation's rebuild lock in turn, and runs the work under all of them. */
  <T> T locked(List<Preparation> preparations, Duration timeout, Supplier<T> work) {
    if (preparations.isEmpty()) {
      return on(main(), work);
    }
    Preparation first = preparations.get(0);
    return on(
        first.log(),
        () ->
            first
                .log()
                .rebuilder()
                .exclusively(
                    timeout,
                    lock -> {
                      first.lockedBy(lock);
                      return locked(preparations.subList(1, preparations.size()), timeout, work);
                    }));
  }

  private <T> T on(DeploymentParticipant log, Supplier<T> work) {
    try {
      return work.get();
    } catch (RefusedException | StoreUnavailableException failure) {
      throw isSingle() ? failure : new RefusedException(log.problem(failure));
    }
  }

  private static <T> void sideBySide(
      List<T> items,
      Function<T, DeploymentParticipant> logOf,
      Consumer<T> step,
      Consumer<T> whileWaiting) {
    var running = new CountDownLatch(items.size());
    String correlationId = Correlation.current();
    List<CompletableFuture<Optional<Problem>>> outcomes = new ArrayList<>();
    for (T item : items) {
      Runnable work =
          () -> {
            try {
              step.accept(item);
            } finally {
              running.countDown();
            }
            while (!reachesZero(running)) {
              whileWaiting.accept(item);
            }
          };
      outcomes.add(
          CompletableFuture.supplyAsync(
              () -> Correlation.during(correlationId, () -> problemOf(logOf.apply(item), work)),
              task -> Threads.named("docket-deployment").newThread(task).start()));
    }
    List<Problem> problems =
        outcomes.stream().flatMap(outcome -> Faults.await(outcome).stream()).toList();
    if (!problems.isEmpty()) {
      throw DeploymentRefusals.combined(problems);
    }
  }

  private static boolean reachesZero(CountDownLatch running) {
    try {
      return running.await(KEEP_LOCK_INTERVAL.toMillis(), TimeUnit.MILLISECONDS);
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
      return true;
    }
  }

  private static Optional<Problem> problemOf(DeploymentParticipant log, Runnable work) {
    try {
      work.run();
      return Optional.empty();
    } catch (RuntimeException | Error failure) {
      return Optional.of(log.problem(failure));
    }
  }
}
