package dev.docket.internal.delivery.subscription;

import dev.docket.effect.DomainEvent;
import dev.docket.internal.action.decision.Decision;
import dev.docket.internal.action.record.ActionJournal;
import dev.docket.internal.json.Json;
import dev.docket.internal.log.LogEntry;
import dev.docket.internal.log.LogFormat;
import dev.docket.internal.log.LoggedEvent;
import dev.docket.internal.log.StreamId;
import dev.docket.internal.projection.engine.ReadStore;
import dev.docket.subscription.DomainEventTypes;
import dev.docket.value.Values;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.axonframework.eventhandling.DomainEventMessage;
import org.axonframework.eventhandling.GenericDomainEventMessage;

/**
 * Every durable domain event, in order, for an Axon streaming processor. One journal entry may hold
 * many domain events.
 */
public final class DomainEventSource extends LogEventSource {
  private static final int INDEX_BITS = 24;
  private static final Set<String> JOURNALS = LogFormat.CODEC.namesOf(List.of(ActionJournal.class));

  public DomainEventSource(ReadStore store, DomainEventTypes types) {
    super(store, JOURNALS, INDEX_BITS, entry -> messages(entry, types));
  }

  private static List<MessageFactory> messages(LogEntry entry, DomainEventTypes types) {
    LoggedEvent journal = LogFormat.CODEC.decode(entry);
    List<Decision.EmittedEvent> events = ((ActionJournal) journal.payload()).events();
    return IntStream.range(0, events.size())
        .<MessageFactory>mapToObj(
            number -> sequence -> message(journal, number, sequence, events.get(number), types))
        .toList();
  }

  /**
   * Its aggregate is its instance, so Axon's default sequencing keeps one instance's events in
   * order.
   */
  private static DomainEventMessage<?> message(
      LoggedEvent journal,
      int number,
      long sequence,
      Decision.EmittedEvent emitted,
      DomainEventTypes types) {
    String recordId = journal.stream().parts().get(0);
    String tenant = journal.tenant();
    Class<?> payloadType = types.byName().get(emitted.name());
    Object payload =
        payloadType == null
            ? new DomainEvent(
                tenant,
                recordId,
                journal.position(),
                emitted.name(),
                emitted.action(),
                emitted.id(),
                Values.of(emitted.payload()))
            : Json.MAPPER.treeToValue(emitted.payload(), payloadType);
    String subject = StreamId.of("subject", tenant, emitted.id()).encode();
    var metadata =
        Map.of(
            "tenant", tenant, "recordId", recordId, "action", emitted.action(), "id", emitted.id());
    String messageId = recordId + "/" + journal.sequence() + "/" + number;
    return new GenericDomainEventMessage<>(
        emitted.name(), subject, sequence, payload, metadata, messageId, journal.time());
  }
}
