package dev.docket.internal.delivery.subscription;

import dev.docket.internal.bus.DomainEventMessages;
import dev.docket.internal.bus.FeedTokens;
import dev.docket.internal.projection.engine.ReadStore;
import dev.docket.subscription.DomainEventTypes;

/**
 * Every durable domain event, in order, for an Axon streaming processor. One journal entry may hold
 * many domain events.
 */
public final class DomainEventSource extends LogEventSource {
  public DomainEventSource(ReadStore store, DomainEventTypes types) {
    super(
        store,
        LoggedDomainEvent.TYPES,
        FeedTokens.INDEX_BITS,
        (page, index, log) ->
            LoggedDomainEvent.in(page, index, log).stream()
                .<MessageFactory>map(
                    event -> sequence -> DomainEventMessages.of(event.toEntry(), sequence, types))
                .toList());
  }
}
