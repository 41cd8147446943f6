package dev.docket.internal.log.writer;

import java.util.function.Consumer;
import org.axonframework.eventsourcing.CachingEventSourcingRepository;
import org.axonframework.eventsourcing.EventSourcedAggregate;
import org.axonframework.modelling.command.LockAwareAggregate;
import org.jspecify.annotations.Nullable;

/** The repository of an aggregate that lives long, and so is cached and has snapshots. */
final class SnapshottingRepository<T extends Snapshottable>
    extends CachingEventSourcingRepository<T> {
  private final AggregateCache cache;
  private final Consumer<String> beforeLoading;

  SnapshottingRepository(Builder<T> builder, AggregateCache cache, Consumer<String> beforeLoading) {
    super(builder.cache(cache).snapshotTriggerDefinition(type -> new DueSnapshots.EventCounter()));
    this.cache = cache;
    this.beforeLoading = beforeLoading;
  }

  @Override
  public LockAwareAggregate<T, EventSourcedAggregate<T>> load(
      String stream, @Nullable Long expectedVersion) {
    if (!cache.containsKey(stream)) {
      beforeLoading.accept(stream);
    }
    return super.load(stream, expectedVersion);
  }

  @Override
  protected void doSaveWithLock(EventSourcedAggregate<T> aggregate) {
    if (aggregate.version() == null) {
      return; // It was created for a command that applied no event.
    }
    super.doSaveWithLock(aggregate);
    cache.onSave(aggregate);
  }
}
