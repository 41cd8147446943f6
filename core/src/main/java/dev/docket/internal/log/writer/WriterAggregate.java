package dev.docket.internal.log.writer;

import java.time.Instant;
import java.util.concurrent.Callable;
import org.axonframework.eventhandling.EventBus;
import org.axonframework.eventhandling.EventMessage;
import org.axonframework.eventhandling.GenericDomainEventMessage;
import org.axonframework.eventsourcing.EventSourcedAggregate;
import org.axonframework.eventsourcing.SnapshotTrigger;
import org.axonframework.messaging.GenericMessage;
import org.axonframework.messaging.MetaData;
import org.axonframework.modelling.command.inspection.AggregateModel;
import org.jspecify.annotations.Nullable;

/**
 * Axon's aggregate, without two costs that it has for each event: reading the identifier by
 * reflection several times, and drawing a random id. The log stores neither a message's id nor its
 * time.
 */
final class WriterAggregate<T> extends EventSourcedAggregate<T> {
  private @Nullable Object identifier;

  private WriterAggregate(AggregateModel<T> model, EventBus events, SnapshotTrigger trigger) {
    super(model, events, trigger);
  }

  static <T> WriterAggregate<T> of(
      Callable<T> root, AggregateModel<T> model, EventBus events, SnapshotTrigger trigger) {
    return AggregateRepositories.unchecked(
        () -> {
          var aggregate = new WriterAggregate<>(model, events, trigger);
          aggregate.registerRoot(root);
          return aggregate;
        });
  }

  @Override
  public @Nullable Object identifier() {
    if (identifier == null) {
      identifier = super.identifier();
    }
    return identifier;
  }

  @Override
  protected <P> EventMessage<P> createMessage(P payload, MetaData metaData) {
    String stream = identifierAsString();
    if (stream == null) {
      return super.createMessage(payload, metaData);
    }
    long sequence = version() == null ? 0 : version() + 1;
    return new GenericDomainEventMessage<>(
        type(),
        stream,
        sequence,
        new GenericMessage<>(stream + "#" + sequence, payload, metaData),
        Instant::now);
  }
}
