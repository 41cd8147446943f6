package dev.docket.internal.deployment;

import dev.docket.internal.log.StreamId;
import org.axonframework.commandhandling.CommandHandler;
import org.axonframework.eventsourcing.EventSourcingHandler;
import org.axonframework.messaging.annotation.SourceId;
import org.axonframework.modelling.command.AggregateCreationPolicy;
import org.axonframework.modelling.command.AggregateIdentifier;
import org.axonframework.modelling.command.AggregateLifecycle;
import org.axonframework.modelling.command.CreationPolicy;
import org.jspecify.annotations.Nullable;

/**
 * The aggregate for one part of a migration's values. Each part is a stream of its own, which is
 * written once and never loaded.
 */
public final class MigrationPart {
  @AggregateIdentifier @Nullable String stream;

  @CommandHandler
  @CreationPolicy(AggregateCreationPolicy.ALWAYS)
  StreamId handle(RecordMigratedValues command) {
    stream = command.aggregateId();
    AggregateLifecycle.apply(command.values());
    return command.stream();
  }

  @EventSourcingHandler(payloadType = MigratedValues.class)
  void on(@SourceId String stream) {
    this.stream = stream;
  }
}
