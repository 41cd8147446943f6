package dev.docket.internal.log.writer;

import java.util.concurrent.Callable;
import org.axonframework.common.lock.NullLockFactory;
import org.axonframework.eventsourcing.EventSourcedAggregate;
import org.axonframework.eventsourcing.EventSourcingRepository;
import org.axonframework.eventsourcing.eventstore.EventStore;
import org.axonframework.modelling.command.inspection.AggregateModel;
import org.jspecify.annotations.Nullable;

/** A repository of {@link WriterAggregate}s. It takes no locks, since one thread uses it. */
class WriterRepository<T> extends EventSourcingRepository<T> {
  private final EventStore events;

  WriterRepository(Class<T> type, AggregateModel<T> model, EventStore events) {
    super(
        builder(type)
            .aggregateModel(model)
            .eventStore(events)
            .lockFactory(NullLockFactory.INSTANCE)
            .snapshotTriggerDefinition(any -> new DueSnapshots.EventCounter()));
    this.events = events;
  }

  @Override
  protected EventSourcedAggregate<T> doCreateNewForLock(Callable<T> factory) {
    return WriterAggregate.of(factory, aggregateModel(), events, new DueSnapshots.EventCounter());
  }

  @Override
  protected EventSourcedAggregate<T> doLoadWithLock(String stream, @Nullable Long expectedVersion) {
    EventSourcedAggregate<T> loaded = super.doLoadWithLock(stream, expectedVersion);
    EventSourcedAggregate<T> own =
        WriterAggregate.of(
            loaded::getAggregateRoot, aggregateModel(), events, loaded.getSnapshotTrigger());
    own.initSequence(loaded.version());
    return own;
  }
}
