package dev.docket.internal.log.writer;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongFunction;
import org.axonframework.commandhandling.CommandCallback;
import org.axonframework.commandhandling.GenericCommandMessage;

/**
 * The sequencer with types: each command class has one handler, which runs on the writer's thread
 * in a unit of work.
 */
public final class WriterGateway {
  private final Sequencer bus;

  public WriterGateway(Sequencer bus) {
    this.bus = bus;
  }

  public <R, C extends WriterCommand<R>> void handle(Class<C> type, Function<C, R> handler) {
    bus.subscribe(type.getName(), message -> handler.apply(type.cast(message.getPayload())));
  }

  /** For a handler whose answer holds the position of the last event that it applied. */
  public <R, C extends WriterCommand<R>> void handleWithPosition(
      Class<C> type, Function<C, LongFunction<R>> handler) {
    bus.subscribe(
        type.getName(),
        message -> new Sequencer.AtPosition(handler.apply(type.cast(message.getPayload()))));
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

  /** Completes once the command's events are durable. */
  public <R> CompletableFuture<R> send(WriterCommand<R> command) {
    var answer = new CompletableFuture<R>();
    CommandCallback<Object, R> callback =
        (message, result) -> {
          if (result.isExceptional()) {
            answer.completeExceptionally(result.exceptionResult());
          } else {
            answer.complete(result.getPayload());
          }
        };
    bus.dispatch(new GenericCommandMessage<>(command), callback);
    return answer;
  }
}
