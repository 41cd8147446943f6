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
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.axonframework.common.stream.BlockingStream;
import org.axonframework.eventhandling.DomainEventMessage;
import org.axonframework.eventhandling.GenericDomainEventMessage;
import org.axonframework.eventhandling.TrackedEventMessage;
import org.axonframework.eventhandling.TrackingToken;
import org.axonframework.messaging.StreamableMessageSource;
import org.jspecify.annotations.Nullable;

/**
 * Every durable domain event, in order, for an Axon streaming processor. One journal entry may hold
 * many domain events.
 */
public final class DomainEventSource implements StreamableMessageSource<TrackedEventMessage<?>> {
  private static final int INDEX_BITS = 24;
  private static final Set<String> JOURNALS = LogFormat.CODEC.namesOf(List.of(ActionJournal.class));

  private final DomainEventTypes types;
  private final LogEventSource log;

  public DomainEventSource(ReadStore store, DomainEventTypes types) {
    this.types = types;
    log = new LogEventSource(store, JOURNALS, INDEX_BITS, this::messages);
  }

  @Override
  public BlockingStream<TrackedEventMessage<?>> openStream(@Nullable TrackingToken after) {
    return log.openStream(after);
  }

  @Override
  public TrackingToken createHeadToken() {
    return log.createHeadToken();
  }

  @Override
  public TrackingToken createTokenAt(Instant time) {
    return log.createTokenAt(time);
  }

  private List<LogEventSource.MessageFactory> messages(LogEntry entry) {
    LoggedEvent journal = LogFormat.CODEC.decode(entry);
    List<Decision.EmittedEvent> events = ((ActionJournal) journal.payload()).events();
    return IntStream.range(0, events.size())
        .<LogEventSource.MessageFactory>mapToObj(
            number -> sequence -> message(journal, number, sequence, events.get(number)))
        .toList();
  }

  /**
   * Its aggregate is its instance, so Axon's default sequencing keeps one instance's events in
   * order.
   */
  private DomainEventMessage<?> message(
      LoggedEvent journal, int number, long sequence, Decision.EmittedEvent emitted) {
    String recordId = journal.stream().parts().get(0);
    Class<?> own = types.byName().get(emitted.name());
    Object payload =
        own == null
            ? new DomainEvent(
                journal.tenant(),
                recordId,
                journal.position(),
                emitted.name(),
                emitted.action(),
                emitted.id(),
                emitted.payload())
            : Json.MAPPER.treeToValue(emitted.payload(), own);
    return new GenericDomainEventMessage<>(
        emitted.name(),
        StreamId.of("subject", journal.tenant(), emitted.id()).encode(),
        sequence,
        payload,
        Map.of(
            "tenant",
            journal.tenant(),
            "recordId",
            recordId,
            "action",
            emitted.action(),
            "id",
            emitted.id()),
        recordId + "/" + journal.sequence() + "/" + number,
        journal.time());
  }
}
