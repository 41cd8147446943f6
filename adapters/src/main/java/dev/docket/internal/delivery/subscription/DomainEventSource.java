package dev.docket.internal.delivery.subscription;

import dev.docket.internal.action.decision.Decision;
import dev.docket.internal.json.Json;
import dev.docket.internal.log.StreamId;
import dev.docket.internal.projection.engine.ReadStore;
import dev.docket.subscription.DomainEventTypes;
import java.util.Map;
import org.axonframework.eventhandling.DomainEventMessage;
import org.axonframework.eventhandling.GenericDomainEventMessage;

/**
 * Every durable domain event, in order, for an Axon streaming processor. One journal entry may hold
 * many domain events.
 */
public final class DomainEventSource extends LogEventSource {
  public DomainEventSource(ReadStore store, DomainEventTypes types) {
    super(
        store,
        LoggedDomainEvent.TYPES,
        LoggedDomainEvent.INDEX_BITS,
        (page, index, log) ->
            LoggedDomainEvent.in(page, index, log).stream()
                .<MessageFactory>map(event -> sequence -> message(event, sequence, types))
                .toList());
  }

  /**
   * Its aggregate is its instance, so Axon's default sequencing keeps one instance's events in
   * order.
   */
  private static DomainEventMessage<?> message(
      LoggedDomainEvent event, long sequence, DomainEventTypes types) {
    Decision.EmittedEvent emitted = event.emitted();
    String tenant = event.journal().tenant();
    Class<?> payloadType = types.byName().get(emitted.name());
    Object payload =
        payloadType == null
            ? event.toDomainEvent()
            : Json.MAPPER.treeToValue(emitted.payload(), payloadType);
    String subject = StreamId.of("subject", tenant, emitted.id()).encode();
    Map<String, String> metadata = LineageMetadata.write(event.lineage());
    metadata.putAll(
        Map.of(
            "tenant",
            tenant,
            "recordId",
            event.recordId(),
            "action",
            emitted.action(),
            "id",
            emitted.id()));
    return new GenericDomainEventMessage<>(
        emitted.name(),
        subject,
        sequence,
        payload,
        metadata,
        event.eventId(),
        event.journal().time());
  }
}
