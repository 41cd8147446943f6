package dev.docket.internal.log.writer;

import java.util.function.Consumer;
import org.axonframework.commandhandling.CommandMessage;
import org.axonframework.messaging.ResultMessage;
import org.jspecify.annotations.Nullable;

/**
 * A command that has not been answered yet. It is compared by identity, since the queue may hold
 * equal commands.
 */
final class PendingCommand implements FairQueue.Item {
  private final CommandMessage<?> message;
  private final @Nullable String correlationId;
  private final Consumer<ResultMessage<?>> callback;
  private final String tenant;
  private final long bytes;

  PendingCommand(
      CommandMessage<?> message,
      @Nullable String correlationId,
      Consumer<ResultMessage<?>> callback) {
    this.message = message;
    this.correlationId = correlationId;
    this.callback = callback;
    tenant = message.getPayload() instanceof WriterCommand<?> own ? own.tenant() : "";
    bytes = message.getPayload() instanceof WriterCommand<?> own ? own.heapBytes() : 0;
  }

  CommandMessage<?> message() {
    return message;
  }

  @Nullable String correlationId() {
    return correlationId;
  }

  @Override
  public String tenant() {
    return tenant;
  }

  @Override
  public long bytes() {
    return bytes;
  }

  boolean maySpeculate() {
    return message.getPayload() instanceof WriterCommand<?> own && own.maySpeculate();
  }

  boolean isCharged() {
    return !(message.getPayload() instanceof WriterCommand<?> own) || own.isCharged();
  }

  void answer(ResultMessage<?> result) {
    callback.accept(result);
  }
}
