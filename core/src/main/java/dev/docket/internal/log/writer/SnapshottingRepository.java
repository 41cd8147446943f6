package dev.docket.internal.log.writer;

import java.util.function.Consumer;
import org.axonframework.eventsourcing.EventSourcedAggregate;
import org.axonframework.eventsourcing.eventstore.EventStore;
import org.axonframework.messaging.unitofwork.CurrentUnitOfWork;
import org.axonframework.modelling.command.LockAwareAggregate;
import org.axonframework.modelling.command.inspection.AggregateModel;
import org.jspecify.annotations.Nullable;

/**
 * The repository of an aggregate that lives long, and so is cached and has snapshots. Axon's
 * caching repository hides the aggregate from its cache, which here must weigh and update it.
 */
final class SnapshottingRepository<T extends Snapshottable> extends WriterRepository<T> {
  private final AggregateCache cache;
  private final Consumer<String> beforeLoading;

  SnapshottingRepository(
      Class<T> type,
      AggregateModel<T> model,
      EventStore events,
      AggregateCache cache,
      Consumer<String> beforeLoading) {
    super(type, model, events);
    this.cache = cache;
    this.beforeLoading = beforeLoading;
  }

  @Override
  public LockAwareAggregate<T, EventSourcedAggregate<T>> load(
      String stream, @Nullable Long expectedVersion) {
    if (!cache.contains(stream)) {
      beforeLoading.accept(stream);
    }
    return super.load(stream, expectedVersion);
  }

  @Override
  @SuppressWarnings("unchecked") // A stream's name gives its aggregate's type.
  protected EventSourcedAggregate<T> doLoadWithLock(String stream, @Nullable Long expectedVersion) {
    var cached = (EventSourcedAggregate<T>) cache.find(stream);
    if (cached == null) {
      return super.doLoadWithLock(stream, expectedVersion);
    }
    dropOnRollback(stream);
    return cached;
  }

  @Override
  protected void doSaveWithLock(EventSourcedAggregate<T> aggregate) {
    if (aggregate.version() == null) {
      return; // It was created for a command that applied no event.
    }
    String stream = aggregate.identifierAsString();
    dropOnRollback(stream);
    cache.save(stream, aggregate);
  }

  private void dropOnRollback(String stream) {
    CurrentUnitOfWork.get().onRollback(unit -> cache.remove(stream));
  }
}
