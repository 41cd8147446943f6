package dev.docket.internal.log.writer;

import org.axonframework.eventhandling.EventMessage;
import org.axonframework.eventhandling.GenericDomainEventMessage;
import org.axonframework.eventsourcing.CachingEventSourcingRepository;
import org.axonframework.eventsourcing.EventSourcedAggregate;
import org.axonframework.eventsourcing.SnapshotTrigger;
import org.axonframework.eventsourcing.eventstore.EventStore;
import org.axonframework.modelling.command.LockAwareAggregate;
import org.jspecify.annotations.Nullable;

/**
 * The repository of an aggregate that lives long. It caches the aggregate, and takes a snapshot
 * from the one in memory, in the same batch. Axon's snapshotter would load it again.
 */
final class SnapshottingRepository<T extends Snapshottable>
    extends CachingEventSourcingRepository<T> {
  private static final int EVENTS_PER_SNAPSHOT = 100;

  private final EventStore events;
  private final AggregateCache cache;
  private final Runnable beforeLoading;

  /** Counts the events, loaded or new, that an aggregate's last snapshot lacks. */
  private static final class EventCounter implements SnapshotTrigger {
    private int events;

    @Override
    public void eventHandled(EventMessage<?> event) {
      events++;
    }

    @Override
    public void initializationFinished() {}
  }

  SnapshottingRepository(
      Builder<T> builder, EventStore events, AggregateCache cache, Runnable beforeLoading) {
    super(builder.cache(cache).snapshotTriggerDefinition(type -> new EventCounter()));
    this.events = events;
    this.cache = cache;
    this.beforeLoading = beforeLoading;
  }

  @Override
  public LockAwareAggregate<T, EventSourcedAggregate<T>> load(
      String stream, @Nullable Long expectedVersion) {
    if (!cache.containsKey(stream)) {
      beforeLoading.run();
    }
    return super.load(stream, expectedVersion);
  }

  @Override
  protected void doSaveWithLock(EventSourcedAggregate<T> aggregate) {
    if (aggregate.version() == null) {
      return; // It was created for a command that applied no event.
    }
    super.doSaveWithLock(aggregate);
    cache.attach(aggregate);
    if (aggregate.getSnapshotTrigger() instanceof EventCounter counter
        && counter.events >= EVENTS_PER_SNAPSHOT) {
      counter.events = 0;
      events.storeSnapshot(
          new GenericDomainEventMessage<>(
              aggregate.type(),
              aggregate.identifierAsString(),
              aggregate.version(),
              aggregate.getAggregateRoot().snapshot()));
    }
  }
}
