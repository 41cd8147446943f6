package dev.docket.writer;

import java.util.function.Consumer;
import org.axonframework.commandhandling.CommandMessage;
import org.axonframework.messaging.ResultMessage;
import org.jspecify.annotations.Nullable;

/** A command that has not been answered. */
record Waiting(
    CommandMessage<?> message,
    @Nullable String correlationId,
    Consumer<ResultMessage<?>> callback) {

  boolean mayRunAhead() {
    return message.getPayload() instanceof WriterCommand<?> own && own.mayRunAhead();
  }
}
