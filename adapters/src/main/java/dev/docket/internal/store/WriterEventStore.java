package dev.docket.internal.store;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.axonframework.eventhandling.DomainEventMessage;
import org.axonframework.eventhandling.EventMessage;
import org.axonframework.eventsourcing.eventstore.EmbeddedEventStore;
import org.axonframework.messaging.unitofwork.CurrentUnitOfWork;
import org.axonframework.messaging.unitofwork.UnitOfWork;

/** The event store behind the writer's repositories. */
public final class WriterEventStore extends EmbeddedEventStore {
  private static final String STAGED = "docket.staged";

  public WriterEventStore(JdbcBatchStore batch) {
    super(EmbeddedEventStore.builder().storageEngine(new LogStorageEngine(batch)));
  }

  /**
   * Stages events, which are appended together as their unit of work commits. Nothing subscribes to
   * this store, so it leaves out the spans, monitors and callbacks that Axon sets up for each
   * event.
   */
  @Override
  public void publish(List<? extends EventMessage<?>> events) {
    UnitOfWork<?> unit = CurrentUnitOfWork.get();
    if (unit.phase() != UnitOfWork.Phase.STARTED) {
      throw new IllegalStateException("The unit of work has begun to commit");
    }
    unit.<List<EventMessage<?>>>getOrComputeResource(STAGED, first -> appendedAtCommit(unit))
        .addAll(events);
  }

  private List<EventMessage<?>> appendedAtCommit(UnitOfWork<?> unit) {
    List<EventMessage<?>> staged = new ArrayList<>();
    unit.onPrepareCommit(committing -> storageEngine().appendEvents(staged));
    return staged;
  }

  /** A unit of work keeps each aggregate that it has touched, so one that it loads has none. */
  @Override
  protected Stream<? extends DomainEventMessage<?>> stagedDomainEventMessages(String stream) {
    return Stream.empty();
  }
}
