package dev.docket.internal.projection.migration;

import dev.docket.error.ErrorCode;
import dev.docket.internal.log.LogTail;
import dev.docket.internal.log.writer.Postponed;
import dev.docket.internal.log.writer.WriterCommand;
import dev.docket.internal.projection.engine.ReadModelCatalog;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.axonframework.commandhandling.CommandMessage;
import org.axonframework.messaging.InterceptorChain;
import org.axonframework.messaging.MessageHandlerInterceptor;
import org.axonframework.messaging.unitofwork.UnitOfWork;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a prepared log's promise: it postpones the writer's commands until the deployment is
 * settled, so that none writes what the next program would reject. If that takes too long, as when
 * {@code main} is down, they are refused.
 */
final class WriteHold implements MessageHandlerInterceptor<CommandMessage<?>> {
  private static final Duration LONGEST_WAIT = Duration.ofSeconds(10);
  private static final int MAX_WAITING = 10_000;

  private final Supplier<ReadModelCatalog.@Nullable Prepared> promise;
  private final long maxWaitingBytes;
  private final LogTail tail;
  private final List<CompletableFuture<Boolean>> waiting = new ArrayList<>();
  private long waitingBytes;
  private Runnable stopFollowing = () -> {};

  /** The attempt for which commands were last postponed. */
  private String attempt = "";

  private boolean overdue;

  /**
   * @param promise what the log has prepared for, as the writer sees it
   * @param heapBytes of which the commands that wait may take an eighth
   */
  WriteHold(Supplier<ReadModelCatalog.@Nullable Prepared> promise, LogTail tail, long heapBytes) {
    this.promise = promise;
    maxWaitingBytes = heapBytes / 8;
    this.tail = tail;
  }

  @Override
  public Object handle(UnitOfWork<? extends CommandMessage<?>> unit, InterceptorChain chain)
      throws Exception {
    ReadModelCatalog.Prepared prepared = promise.get();
    return prepared != null
            && unit.getMessage().getPayload() instanceof WriterCommand<?> command
            && !command.runsWhilePrepared()
        ? postpone(command, prepared.attempt())
        : chain.proceed();
  }

  private synchronized Postponed postpone(WriterCommand<?> command, String prepared) {
    if (!attempt.equals(prepared)) {
      attempt = prepared;
      overdue = false;
      CompletableFuture.delayedExecutor(
              LONGEST_WAIT.toMillis(), TimeUnit.MILLISECONDS, Runnable::run)
          .execute(() -> expire(prepared));
    }
    if (overdue) {
      throw ErrorCode.STORE_UNAVAILABLE.refusal(
          "This tenant's log has prepared for a deployment, and takes no writes until it learns the"
              + " decision from the log main. Nothing was written. Try again.");
    }
    if (waiting.size() >= MAX_WAITING || waitingBytes >= maxWaitingBytes) {
      throw ErrorCode.OVERLOADED.refusal(
          "Too many requests are waiting for a deployment. Nothing was written.");
    }
    if (waiting.isEmpty()) {
      stopFollowing = tail.onChange(this::release);
    }
    var released = new CompletableFuture<Boolean>();
    waiting.add(released);
    waitingBytes += command.heapBytes();
    return new Postponed(released);
  }

  private void expire(String prepared) {
    synchronized (this) {
      overdue |= attempt.equals(prepared);
    }
    release();
  }

  /** A command that finds the log still prepared is postponed again. */
  private void release() {
    List<CompletableFuture<Boolean>> released;
    synchronized (this) {
      stopFollowing.run();
      released = List.copyOf(waiting);
      waiting.clear();
      waitingBytes = 0;
    }
    released.forEach(each -> each.complete(true));
  }
}
