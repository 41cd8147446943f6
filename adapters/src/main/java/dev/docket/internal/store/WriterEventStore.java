package dev.docket.internal.store;

import java.util.stream.Stream;
import org.axonframework.eventhandling.DomainEventMessage;
import org.axonframework.eventsourcing.eventstore.EmbeddedEventStore;

/** The event store behind the writer's repositories. */
public final class WriterEventStore extends EmbeddedEventStore {
  public WriterEventStore(JdbcBatchStore batch) {
    super(EmbeddedEventStore.builder().storageEngine(new LogStorageEngine(batch)));
  }

  /**
   * A unit of work keeps each aggregate that it has touched, so one that it loads has no staged
   * event. Axon's search for them is quadratic in the unit's events, and runs on each load.
   */
  @Override
  protected Stream<? extends DomainEventMessage<?>> stagedDomainEventMessages(String stream) {
    return Stream.empty();
  }
}
