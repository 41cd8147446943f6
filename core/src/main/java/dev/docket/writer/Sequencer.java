package dev.docket.writer;

import dev.docket.error.Correlation;
import dev.docket.error.ErrorCode;
import dev.docket.error.Faults;
import dev.docket.error.Problem;
import dev.docket.error.RefusedException;
import dev.docket.error.StoreUnavailableException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.function.LongFunction;
import java.util.stream.Collectors;
import org.axonframework.commandhandling.CommandBus;
import org.axonframework.commandhandling.CommandCallback;
import org.axonframework.commandhandling.CommandMessage;
import org.axonframework.commandhandling.GenericCommandResultMessage;
import org.axonframework.commandhandling.NoHandlerForCommandException;
import org.axonframework.commandhandling.callbacks.LoggingCallback;
import org.axonframework.common.Registration;
import org.axonframework.messaging.DefaultInterceptorChain;
import org.axonframework.messaging.MessageDispatchInterceptor;
import org.axonframework.messaging.MessageHandler;
import org.axonframework.messaging.MessageHandlerInterceptor;
import org.axonframework.messaging.ResultMessage;
import org.axonframework.messaging.unitofwork.DefaultUnitOfWork;
import org.axonframework.messaging.unitofwork.RollbackConfigurationType;
import org.axonframework.messaging.unitofwork.UnitOfWork;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Docket's own command bus. Rules span instances, so locks per aggregate would allow write skew.
 * Instead one thread takes whatever is waiting, runs each command in its own unit of work, commits
 * once, and only then answers. It never waits to fill a batch. A handler may run again after a
 * rollback, so it must change nothing outside the batch.
 */
public final class Sequencer implements CommandBus, AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Sequencer.class);
  private static final int MAX_BATCH = 256;

  /**
   * A batch stops taking commands after this long, so that slow ones cannot keep the head locked.
   */
  private static final long BATCH_BUDGET_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

  private final BatchStore store;
  private final FairQueue<Waiting> queue;
  private final Map<String, MessageHandler<? super CommandMessage<?>>> handlers =
      new ConcurrentHashMap<>();
  private final List<MessageHandlerInterceptor<? super CommandMessage<?>>> handlerInterceptors =
      new CopyOnWriteArrayList<>();
  private final List<MessageDispatchInterceptor<? super CommandMessage<?>>> dispatchInterceptors =
      new CopyOnWriteArrayList<>();
  private final List<Consumer<List<Object>>> preparers = new CopyOnWriteArrayList<>();
  private volatile IntConsumer afterBatch = size -> {};
  private volatile @Nullable Long busySinceNanos;
  private final Thread thread = Threads.named("docket-writer").newThread(this::run);

  /**
   * Callers' callbacks run here, where one that blocks or sends another command cannot stop the
   * writer.
   */
  private final ExecutorService answers =
      Executors.newCachedThreadPool(Threads.named("docket-answers"));

  /**
   * A handler's result that needs the position of its unit's last event, which is known only once
   * the unit ends.
   */
  record AtPosition(LongFunction<?> result) {}

  private record Waiting(
      CommandMessage<?> message,
      @Nullable String correlationId,
      Consumer<ResultMessage<?>> callback) {}

  public Sequencer(BatchStore store, int queueLength) {
    this.store = store;
    this.queue = new FairQueue<>(queueLength, Runtime.getRuntime().maxMemory() / 8);
  }

  public void start() {
    thread.start();
  }

  public boolean isRunning() {
    return thread.isAlive();
  }

  /** How long the writer has been at its present batch. Zero while it is idle. */
  public Duration busyFor() {
    Long since = busySinceNanos;
    return since == null ? Duration.ZERO : Duration.ofNanos(System.nanoTime() - since);
  }

  /** Sets what hears the size of each batch that commits, on the writer's thread. */
  public void afterBatch(IntConsumer listener) {
    afterBatch = listener;
  }

  public int queueDepth() {
    return queue.size();
  }

  /** Shows each batch's commands to a preparer once the head is locked, before any is handled. */
  public void beforeBatch(Consumer<List<Object>> preparer) {
    preparers.add(preparer);
  }

  @Override
  public <C> void dispatch(CommandMessage<C> command) {
    dispatch(command, LoggingCallback.INSTANCE);
  }

  @Override
  @SuppressWarnings("unchecked") // Axon's interceptors keep a message's payload type.
  public <C, R> void dispatch(
      CommandMessage<C> command, CommandCallback<? super C, ? super R> callback) {
    CommandMessage<C> intercepted = command;
    for (var interceptor : dispatchInterceptors) {
      intercepted = (CommandMessage<C>) interceptor.handle(intercepted);
    }
    var waiting =
        new Waiting(
            intercepted,
            Correlation.current(),
            result ->
                callback.onResult(
                    command, GenericCommandResultMessage.<R>asCommandResultMessage(result)));
    String tenant = command.getPayload() instanceof WriterCommand<?> own ? own.tenant() : "";
    long bytes = command.getPayload() instanceof WriterCommand<?> own ? own.heapBytes() : 0;
    if (!queue.offer(tenant, waiting, bytes)) {
      waiting
          .callback()
          .accept(
              failure(
                  ErrorCode.OVERLOADED.refusal(
                      "Docket cannot take more requests just now. Nothing was written.")));
    }
  }

  @Override
  public Registration subscribe(
      String commandName, MessageHandler<? super CommandMessage<?>> handler) {
    handlers.put(commandName, handler);
    return () -> handlers.remove(commandName, handler);
  }

  @Override
  public Registration registerDispatchInterceptor(
      MessageDispatchInterceptor<? super CommandMessage<?>> interceptor) {
    dispatchInterceptors.add(interceptor);
    return () -> dispatchInterceptors.remove(interceptor);
  }

  @Override
  public Registration registerHandlerInterceptor(
      MessageHandlerInterceptor<? super CommandMessage<?>> interceptor) {
    handlerInterceptors.add(interceptor);
    return () -> handlerInterceptors.remove(interceptor);
  }

  /** Takes no more commands, and finishes those that are waiting. */
  @Override
  public void close() {
    queue.close();
    try {
      thread.join();
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
    }
    Threads.drain(answers);
  }

  private void run() {
    try {
      for (List<Waiting> taken = queue.take(MAX_BATCH);
          !taken.isEmpty();
          taken = queue.take(MAX_BATCH)) {
        while (!taken.isEmpty()) {
          taken = taken.subList(write(taken), taken.size());
          busySinceNanos = null;
        }
      }
    } catch (InterruptedException interrupted) {
      LOG.error("The writer was interrupted and has stopped", interrupted);
    } finally {
      queue.close();
    }
  }

  /** Answers some of the commands, from the first on, and returns how many. */
  private int write(List<Waiting> batch) {
    try {
      return commit(batch);
    } catch (RuntimeException failure) {
      if (failure instanceof BatchStore.CommitUnknownException) {
        fail(batch, new StoreUnavailableException("The store was lost during a commit", failure));
      } else {
        LOG.warn(
            "A batch of {} was rolled back, and its commands run again singly: {}",
            batch.size(),
            failure.getClass().getName());
        retrySingly(batch);
      }
      return batch.size();
    }
  }

  private void retrySingly(List<Waiting> batch) {
    for (int i = 0; i < batch.size(); i++) {
      try {
        commit(batch.subList(i, i + 1));
      } catch (StoreUnavailableException | BatchStore.CommitUnknownException down) {
        fail(
            batch.subList(i, batch.size()),
            new StoreUnavailableException("The store is not taking writes", down));
        return;
      } catch (RuntimeException failure) {
        fail(batch.subList(i, i + 1), failure);
      }
    }
  }

  private int commit(List<Waiting> batch) {
    busySinceNanos = System.nanoTime();
    List<ResultMessage<?>> results = new ArrayList<>(batch.size());
    try {
      store.begin();
      long deadline = System.nanoTime() + BATCH_BUDGET_NANOS;
      List<Object> commands =
          batch.stream().<Object>map(waiting -> waiting.message().getPayload()).toList();
      preparers.forEach(preparer -> preparer.accept(commands));
      do {
        Waiting next = batch.get(results.size());
        results.add(Correlation.during(next.correlationId(), () -> handle(next.message())));
      } while (results.size() < batch.size() && System.nanoTime() - deadline < 0);
      store.commit();
    } catch (RuntimeException failure) {
      throw store.abandon(failure);
    } catch (StackOverflowError | OutOfMemoryError exhausted) {
      // Nothing says how far a commit got, so these commands are not run again.
      throw store.abandon(new BatchStore.CommitUnknownException(exhausted));
    }
    answer(batch, results);
    afterBatch.accept(results.size());
    return results.size();
  }

  private ResultMessage<?> handle(CommandMessage<?> command) {
    var handler = handlers.get(command.getCommandName());
    if (handler == null) {
      return failure(new NoHandlerForCommandException(command));
    }
    UnitOfWork<CommandMessage<?>> unit = DefaultUnitOfWork.startAndGet(command);
    ResultMessage<?> result =
        unit.executeWithResult(
            new DefaultInterceptorChain<>(unit, handlerInterceptors, handler)::proceed,
            RollbackConfigurationType.ANY_THROWABLE);
    if (!result.isExceptional()) {
      return result.getPayload() instanceof AtPosition pending
          ? new GenericCommandResultMessage<Object>(pending.result().apply(store.position()))
          : result;
    }
    Throwable failure = result.exceptionResult();
    if (failure instanceof RefusedException || failure instanceof Rejection) {
      return result;
    }
    throw failure instanceof RuntimeException unchecked
        ? unchecked
        : new IllegalStateException(failure);
  }

  private void fail(List<Waiting> batch, RuntimeException cause) {
    // One line in the log and one errorId for all who share the cause.
    String ids =
        batch.stream()
            .map(Waiting::correlationId)
            .filter(Objects::nonNull)
            .distinct()
            .collect(Collectors.joining(","));
    Problem problem = Correlation.during(ids.isEmpty() ? null : ids, () -> Faults.problem(cause));
    answer(batch, Collections.nCopies(batch.size(), failure(new RefusedException(problem))));
  }

  private void answer(List<Waiting> batch, List<ResultMessage<?>> results) {
    answers.execute(
        () -> {
          for (int i = 0; i < results.size(); i++) {
            try {
              batch.get(i).callback().accept(results.get(i));
            } catch (RuntimeException callbackFailure) {
              LOG.warn("A command's callback failed", callbackFailure);
            }
          }
        });
  }

  private static ResultMessage<?> failure(Throwable cause) {
    return new GenericCommandResultMessage<>(cause);
  }
}
