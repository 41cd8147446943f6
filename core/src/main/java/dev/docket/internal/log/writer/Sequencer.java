package dev.docket.internal.log.writer;

import static java.util.Objects.requireNonNull;

import dev.docket.error.ErrorCode;
import dev.docket.error.RefusedException;
import dev.docket.internal.support.Correlation;
import dev.docket.internal.support.Threads;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import org.axonframework.commandhandling.CommandBus;
import org.axonframework.commandhandling.CommandCallback;
import org.axonframework.commandhandling.CommandMessage;
import org.axonframework.commandhandling.GenericCommandMessage;
import org.axonframework.commandhandling.GenericCommandResultMessage;
import org.axonframework.commandhandling.NoHandlerForCommandException;
import org.axonframework.commandhandling.callbacks.LoggingCallback;
import org.axonframework.common.Registration;
import org.axonframework.messaging.DefaultInterceptorChain;
import org.axonframework.messaging.GenericMessage;
import org.axonframework.messaging.MessageDispatchInterceptor;
import org.axonframework.messaging.MessageHandler;
import org.axonframework.messaging.MessageHandlerInterceptor;
import org.axonframework.messaging.MetaData;
import org.axonframework.messaging.ResultMessage;
import org.axonframework.messaging.unitofwork.CurrentUnitOfWork;
import org.axonframework.messaging.unitofwork.DefaultUnitOfWork;
import org.axonframework.messaging.unitofwork.RollbackConfigurationType;
import org.axonframework.messaging.unitofwork.UnitOfWork;
import org.axonframework.modelling.command.AggregateNotFoundException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Docket's own command bus. Rules span instances, so locks per aggregate would allow write skew.
 * Instead one thread runs each command in its own unit of work, in batches that commit once and are
 * only then answered. A handler may run again after a rollback, so it must change nothing outside
 * the batch.
 */
public final class Sequencer implements CommandBus, AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Sequencer.class);
  private static final String POSITION = "position";

  private final BatchStore store;
  private final FairQueue<PendingCommand> queue;
  private final Map<String, MessageHandler<? super CommandMessage<?>>> handlers =
      new ConcurrentHashMap<>();
  private final List<MessageHandlerInterceptor<? super CommandMessage<?>>> handlerInterceptors =
      new CopyOnWriteArrayList<>();
  private final List<MessageDispatchInterceptor<? super CommandMessage<?>>> dispatchInterceptors =
      new CopyOnWriteArrayList<>();
  private final List<Consumer<List<Object>>> preparers = new CopyOnWriteArrayList<>();
  private volatile IntConsumer afterBatch = size -> {};
  private final GroupCommit batches;
  private final Thread thread = Threads.named("docket-writer").newThread(this::run);

  public Sequencer(BatchStore store, int queueLength) {
    this(store, queueLength, Runtime.getRuntime().maxMemory());
  }

  /** The commands that wait may take an eighth of {@code heapBytes}. */
  public Sequencer(BatchStore store, int queueLength, long heapBytes) {
    this.store = store;
    this.queue = new FairQueue<>(queueLength, heapBytes / 8);
    this.batches =
        new GroupCommit(
            store,
            queue,
            this::prepare,
            next -> Correlation.during(next.correlationId(), () -> handle(next.message())),
            size -> afterBatch.accept(size));
  }

  public void start() {
    thread.start();
  }

  public boolean isRunning() {
    return thread.isAlive() && !queue.isClosed();
  }

  /** How long the writer has been working on its oldest unfinished batch. Zero while it is idle. */
  public Duration busyFor() {
    return batches.busyFor();
  }

  /** The time that all commits so far have taken. They run one at a time. */
  public Duration spentCommitting() {
    return batches.spentCommitting();
  }

  /** Sets the listener that is given the size of each committed batch. */
  public void afterBatch(IntConsumer listener) {
    afterBatch = listener;
  }

  public int queueDepth() {
    return queue.size();
  }

  /** Shows a preparer the commands that join a batch together, before any of them is handled. */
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
        new PendingCommand(
            intercepted,
            Correlation.current(),
            result ->
                callback.onResult(
                    command, GenericCommandResultMessage.<R>asCommandResultMessage(result)));
    if (Thread.currentThread().equals(thread)) {
      waiting.answer(
          failure(
              new IllegalStateException(
                  "A command was sent from the writer's own thread, which would wait for itself")));
    } else if (!queue.offer(waiting)) {
      waiting.answer(failure(notQueued()));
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
  }

  /** The position of the log's last event when a successful command's unit of work ended. */
  static long positionOf(ResultMessage<?> result) {
    return (Long) requireNonNull(result.getMetaData().get(POSITION));
  }

  /** Part of the command that is being handled, so it has the same id and meets no interceptor. */
  Object handleInCurrentUnit(Object payload) {
    var command = message(CurrentUnitOfWork.get().getMessage().getIdentifier(), payload);
    var handler = handlers.get(command.getCommandName());
    if (handler == null) {
      throw new NoHandlerForCommandException(command);
    }
    return AggregateRepositories.unchecked(() -> handler.handle(command));
  }

  /** The id never leaves the process, so it need not be random. */
  static CommandMessage<Object> message(String id, Object payload) {
    return new GenericCommandMessage<>(
        new GenericMessage<>(id, payload, MetaData.emptyInstance()), payload.getClass().getName());
  }

  private void run() {
    try {
      batches.run();
    } catch (InterruptedException | RuntimeException | Error fatal) {
      LOG.error("The writer has stopped", fatal);
    }
  }

  private RefusedException notQueued() {
    return queue.isClosed()
        ? ErrorCode.STORE_UNAVAILABLE.refusal(
            "This node's writer has stopped. Nothing was written.")
        : ErrorCode.OVERLOADED.refusal(
            "Docket cannot take more requests just now. Nothing was written.");
  }

  private void prepare(List<PendingCommand> joining) {
    List<Object> commands =
        joining.stream().<Object>map(waiting -> waiting.message().getPayload()).toList();
    preparers.forEach(preparer -> preparer.accept(commands));
  }

  private ResultMessage<?> handle(CommandMessage<?> command) {
    var handler = handlers.get(command.getCommandName());
    if (handler == null) {
      return failure(new NoHandlerForCommandException(command));
    }
    UnitOfWork<CommandMessage<?>> unit = DefaultUnitOfWork.startAndGet(command);
    var chain = new DefaultInterceptorChain<>(unit, handlerInterceptors, handler);
    ResultMessage<?> result =
        unit.executeWithResult(
            () ->
                new GenericCommandResultMessage<>(
                    new GenericMessage<>(
                        command.getIdentifier(), chain.proceed(), MetaData.emptyInstance())),
            RollbackConfigurationType.ANY_THROWABLE);
    if (!result.isExceptional()) {
      return result.withMetaData(Map.of(POSITION, store.position()));
    }
    Throwable failure = result.exceptionResult();
    if (isRejection(command, failure)) {
      return result;
    }
    throw failure instanceof RuntimeException unchecked
        ? unchecked
        : new IllegalStateException(failure);
  }

  /**
   * Whether a failure rejects only its own command: a refusal, or a target that does not exist. Any
   * other fails the whole batch, whose commands then run again one by one.
   */
  private static boolean isRejection(CommandMessage<?> command, Throwable failure) {
    return failure instanceof RefusedException
        || (failure instanceof AggregateNotFoundException missing
            && command.getPayload() instanceof AggregateCommand<?> targeted
            && targeted.aggregateId().equals(missing.getAggregateIdentifier()));
  }

  private static ResultMessage<?> failure(Throwable cause) {
    return new GenericCommandResultMessage<>(cause);
  }
}
