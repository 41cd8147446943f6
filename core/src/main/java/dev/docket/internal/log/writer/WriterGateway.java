package dev.docket.internal.log.writer;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Function;
import org.axonframework.commandhandling.CommandCallback;
import org.axonframework.commandhandling.CommandMessage;
import org.axonframework.messaging.MessageHandlerInterceptor;
import org.axonframework.messaging.ResultMessage;

/**
 * A typed front for the sequencer. Each command class has one handler, which runs on the writer's
 * thread in a unit of work. It is an aggregate's method, or a function that is registered here.
 */
public final class WriterGateway {
  private final Sequencer bus;
  private final AtomicLong sent = new AtomicLong();

  /**
   * A handler's result, and the position of the last event in the log when its unit of work ended.
   */
  public record Committed<R>(R result, long position) {}

  public WriterGateway(Sequencer bus) {
    this.bus = bus;
  }

  public <R, C extends WriterCommand<R>> void handle(Class<C> type, Function<C, R> handler) {
    bus.subscribe(type.getName(), message -> handler.apply(type.cast(message.getPayload())));
  }

  /**
   * Shows a batch's commands of one type together before any is handled, so that one read can serve
   * them all.
   */
  public <C> void beforeBatch(Class<C> type, Consumer<List<C>> preparer) {
    bus.beforeBatch(
        commands ->
            preparer.accept(commands.stream().filter(type::isInstance).map(type::cast).toList()));
  }

  /**
   * Lets an interceptor refuse each command before its handler runs, or answer {@link Postponed}.
   */
  public void intercept(MessageHandlerInterceptor<CommandMessage<?>> interceptor) {
    bus.registerHandlerInterceptor(interceptor);
  }

  /** Completes once the command's events are durable. */
  public <R> CompletableFuture<R> send(WriterCommand<R> command) {
    return dispatch(command, ResultMessage::getPayload);
  }

  /**
   * As {@link #send}, for an answer that needs the position. The future never completes on the
   * writer's thread, so building the answer from it takes none of the writer's time.
   */
  public <R> CompletableFuture<Committed<R>> sendForPosition(WriterCommand<R> command) {
    return dispatch(
        command, result -> new Committed<>(result.getPayload(), Sequencer.positionOf(result)));
  }

  /**
   * For code that runs on the writer's thread: handles another command at once, in the current unit
   * of work, and throws what its handler throws.
   */
  @SuppressWarnings("unchecked") // A command's class names the type of its handler's result.
  public <R> R handleNow(WriterCommand<R> command) {
    return (R) bus.handleInCurrentUnit(command);
  }

  private <R, A> CompletableFuture<A> dispatch(
      WriterCommand<R> command, Function<ResultMessage<? extends R>, A> toAnswer) {
    var answer = new CompletableFuture<A>();
    dispatch(command, toAnswer, answer);
    return answer;
  }

  private <R, A> void dispatch(
      WriterCommand<R> command,
      Function<ResultMessage<? extends R>, A> toAnswer,
      CompletableFuture<A> answer) {
    CommandCallback<Object, R> callback =
        (message, result) -> {
          if (result.isExceptional()) {
            answer.completeExceptionally(result.exceptionResult());
          } else if (result.getPayload() instanceof Postponed postponed) {
            var unused = postponed.until().thenRun(() -> dispatch(command, toAnswer, answer));
          } else {
            answer.complete(toAnswer.apply(result));
          }
        };
    String id = Long.toString(sent.incrementAndGet());
    bus.dispatch(Sequencer.message(id, command), callback);
  }
}
