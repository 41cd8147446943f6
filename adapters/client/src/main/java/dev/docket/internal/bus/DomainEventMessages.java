package dev.docket.internal.bus;

import dev.docket.action.ActionRequest.Lineage;
import dev.docket.effect.DomainEvent;
import dev.docket.effect.ReadDomainEvents;
import dev.docket.subscription.DomainEventTypes;
import java.util.Map;
import org.axonframework.eventhandling.DomainEventMessage;
import org.axonframework.eventhandling.GenericDomainEventMessage;

/** A domain event as Axon's message, which is the same in Docket's process and in any other. */
public final class DomainEventMessages {
  private DomainEventMessages() {}

  /**
   * Its aggregate is its instance, so Axon's default sequencing keeps one instance's events in
   * order.
   */
  public static DomainEventMessage<?> of(
      ReadDomainEvents.Entry entry, long sequence, DomainEventTypes types) {
    DomainEvent event = entry.event();
    Class<?> payloadType = types.byName().get(event.name());
    Map<String, String> metadata =
        LineageMetadata.write(
            new Lineage(entry.correlationId(), event.recordId(), entry.traceparent()));
    metadata.put("tenant", event.tenant());
    metadata.put("recordId", event.recordId());
    metadata.put("action", event.action());
    metadata.put("id", event.id());
    return new GenericDomainEventMessage<>(
        event.name(),
        "subject/" + escape(event.tenant()) + "/" + escape(event.id()),
        sequence,
        payloadType == null ? event : event.payload().as(payloadType),
        metadata,
        entry.eventId(),
        entry.at());
  }

  private static String escape(String part) {
    return part.replace("%", "%25").replace("/", "%2F");
  }
}
