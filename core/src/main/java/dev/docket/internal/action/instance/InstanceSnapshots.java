package dev.docket.internal.action.instance;

import dev.docket.internal.log.writer.AggregateRepositories;
import java.util.List;
import java.util.Optional;
import org.axonframework.eventhandling.DomainEventMessage;
import org.axonframework.eventhandling.GenericDomainEventMessage;
import org.axonframework.modelling.command.inspection.AggregateModel;
import org.jspecify.annotations.Nullable;

/** Makes instances' snapshots from events that no cached aggregate has seen, such as a move's. */
public final class InstanceSnapshots {
  private static final AggregateModel<Instance> MODEL = AggregateRepositories.model(Instance.class);

  private InstanceSnapshots() {}

  /**
   * The snapshot that follows some events.
   *
   * @param events of one instance, in order
   * @return empty unless the events follow the snapshot or begin the stream, and the instance
   *     {@linkplain Instance#prefersFreshSnapshot prefers one}
   */
  public static Optional<DomainEventMessage<?>> after(
      @Nullable DomainEventMessage<?> snapshot, List<DomainEventMessage<?>> events) {
    if (events.get(0).getSequenceNumber()
        != (snapshot == null ? 0 : snapshot.getSequenceNumber() + 1)) {
      return Optional.empty();
    }
    var instance = new Instance();
    if (snapshot != null) {
      MODEL.publish(snapshot, instance);
    }
    events.forEach(event -> MODEL.publish(event, instance));
    DomainEventMessage<?> last = events.get(events.size() - 1);
    return instance.prefersFreshSnapshot()
        ? Optional.of(
            new GenericDomainEventMessage<>(
                last.getType(),
                last.getAggregateIdentifier(),
                last.getSequenceNumber(),
                instance.snapshot()))
        : Optional.empty();
  }
}
