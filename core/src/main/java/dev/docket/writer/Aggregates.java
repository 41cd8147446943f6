package dev.docket.writer;

import dev.docket.log.StreamId;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import org.axonframework.common.lock.NullLockFactory;
import org.axonframework.eventhandling.EventMessage;
import org.axonframework.eventhandling.GenericDomainEventMessage;
import org.axonframework.eventsourcing.CachingEventSourcingRepository;
import org.axonframework.eventsourcing.EventSourcedAggregate;
import org.axonframework.eventsourcing.EventSourcingRepository;
import org.axonframework.eventsourcing.SnapshotTrigger;
import org.axonframework.eventsourcing.eventstore.EventStore;
import org.axonframework.messaging.annotation.ClasspathParameterResolverFactory;
import org.axonframework.modelling.command.Aggregate;
import org.axonframework.modelling.command.Repository;

/**
 * Makes Axon repositories for the writer. They take no locks, since one thread uses them. An
 * aggregate's identifier is its encoded {@link StreamId}.
 */
public final class Aggregates {
  private static final int EVENTS_PER_SNAPSHOT = 100;

  private final EventStore events;
  private final AggregateCache cache;

  public Aggregates(EventStore events, AggregateCache cache) {
    this.events = events;
    this.cache = cache;
  }

  /** For aggregates that live long. */
  public <T extends Snapshotted> Repository<T> cached(Class<T> type) {
    return new Snapshotting<>(
        builder(type).cache(cache).snapshotTriggerDefinition(aggregateType -> new Counter()),
        events,
        cache);
  }

  /**
   * For aggregates with a handful of events, which are seldom loaded and would only crowd the
   * cache.
   */
  public <T> Repository<T> uncached(Class<T> type) {
    return builder(type).build();
  }

  /** Starts a stream that is known not to exist, without reading the log. */
  public static <T> Aggregate<T> create(Repository<T> repository, Supplier<T> factory) {
    return unchecked(() -> repository.newInstance(factory::get));
  }

  /** Loads an aggregate, or starts it if its stream is empty. */
  public static <T> Aggregate<T> open(
      Repository<T> repository, StreamId stream, Supplier<T> factory) {
    return unchecked(() -> repository.loadOrCreate(stream.encode(), factory::get));
  }

  private static <T> T unchecked(Callable<T> call) {
    try {
      return call.call();
    } catch (RuntimeException failure) {
      throw failure;
    } catch (Exception impossible) {
      throw new IllegalStateException(impossible);
    }
  }

  private <T> EventSourcingRepository.Builder<T> builder(Class<T> type) {
    return EventSourcingRepository.builder(type)
        .eventStore(events)
        .lockFactory(NullLockFactory.INSTANCE)
        .parameterResolverFactory(ClasspathParameterResolverFactory.forClass(type));
  }

  /** Counts the events, loaded or new, that an aggregate's last snapshot lacks. */
  private static final class Counter implements SnapshotTrigger {
    private int events;

    @Override
    public void eventHandled(EventMessage<?> event) {
      events++;
    }

    @Override
    public void initializationFinished() {}
  }

  /**
   * Takes a snapshot from the aggregate in hand, in the same batch, where Axon's snapshotter would
   * load it again.
   */
  private static final class Snapshotting<T extends Snapshotted>
      extends CachingEventSourcingRepository<T> {
    private final EventStore events;

    private final AggregateCache cache;

    Snapshotting(Builder<T> builder, EventStore events, AggregateCache cache) {
      super(builder);
      this.cache = cache;
      this.events = events;
    }

    @Override
    protected void doSaveWithLock(EventSourcedAggregate<T> aggregate) {
      if (aggregate.version() == null) {
        return; // It was opened, and nothing happened to it.
      }
      super.doSaveWithLock(aggregate);
      cache.attach(aggregate);
      if (aggregate.getSnapshotTrigger() instanceof Counter counter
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
}
