package dev.docket.internal.deployment;

import dev.docket.internal.log.StreamId;
import dev.docket.internal.log.writer.AggregateCommand;
import org.axonframework.commandhandling.CommandHandler;
import org.axonframework.eventsourcing.EventSourcingHandler;
import org.axonframework.messaging.annotation.SourceId;
import org.axonframework.modelling.command.AggregateCreationPolicy;
import org.axonframework.modelling.command.AggregateIdentifier;
import org.axonframework.modelling.command.AggregateLifecycle;
import org.axonframework.modelling.command.CreationPolicy;
import org.jspecify.annotations.Nullable;

/** The aggregate for the attempts to deploy one generation on several logs. */
public final class DeploymentAttempts {
  @AggregateIdentifier @Nullable String stream;

  /** The command that appends an event. It answers with its stream. */
  public record Append(long generation, AttemptEvent event) implements AggregateCommand<StreamId> {
    @Override
    public StreamId stream() {
      return AttemptEvent.stream(generation);
    }
  }

  @CommandHandler
  @CreationPolicy(AggregateCreationPolicy.CREATE_IF_MISSING)
  StreamId handle(Append command) {
    stream = command.aggregateId();
    AggregateLifecycle.apply(command.event());
    return command.stream();
  }

  @EventSourcingHandler(payloadType = AttemptEvent.class)
  void on(@SourceId String stream) {
    this.stream = stream;
  }
}
