package dev.docket.internal.log.writer;

import dev.docket.internal.log.StreamId;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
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
import org.axonframework.modelling.command.LockAwareAggregate;
import org.axonframework.modelling.command.Repository;
import org.jspecify.annotations.Nullable;

/**
 * Makes Axon repositories for the writer. They take no locks, since one thread uses them. An
 * aggregate's identifier is its encoded {@link StreamId}.
 */
public final class AggregateRepositories {
  private static final int EVENTS_PER_SNAPSHOT = 100;

  private final EventStore events;
  private final AggregateCache cache;
  private final Runnable beforeLoading;
  private final Map<Class<?>, Repository<?>> cachedByType = new ConcurrentHashMap<>();

  /**
   * @param beforeLoading runs before an aggregate that is not cached is read. Axon would log what
   *     it throws, if that came from the log itself
   */
  public AggregateRepositories(EventStore events, AggregateCache cache, Runnable beforeLoading) {
    this.events = events;
    this.cache = cache;
    this.beforeLoading = beforeLoading;
  }

  /**
   * For aggregates that live long. A type has one repository: two would each load a copy into a
   * unit of work, and the copy that was only read could be the one left in the cache.
   */
  @SuppressWarnings("unchecked") // Each is kept under its own type.
  public <T extends Snapshottable> Repository<T> cached(Class<T> type) {
    return (Repository<T>)
        cachedByType.computeIfAbsent(
            type,
            first ->
                new SnapshottingRepository<>(
                    builder(type)
                        .cache(cache)
                        .snapshotTriggerDefinition(aggregateType -> new EventCounter())));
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
  private static final class EventCounter implements SnapshotTrigger {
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
  private final class SnapshottingRepository<T extends Snapshottable>
      extends CachingEventSourcingRepository<T> {
    SnapshottingRepository(Builder<T> builder) {
      super(builder);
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
        return; // It was opened, and nothing happened to it.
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
}
