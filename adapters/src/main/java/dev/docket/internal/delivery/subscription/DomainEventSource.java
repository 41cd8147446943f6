package dev.docket.internal.delivery.subscription;

import dev.docket.internal.bus.DomainEventMessages;
import dev.docket.internal.bus.FeedTokens;
import dev.docket.subscription.DomainEventTypes;

/**
 * Every durable domain event, in order, for an Axon streaming processor. One journal entry may hold
 * many domain events.
 */
public final class DomainEventSource extends LogEventSource {
  public DomainEventSource(FollowedLogs logs, DomainEventTypes types) {
    super(
        logs,
        new MessageReader(
            LoggedDomainEvent.TYPES,
            FeedTokens.INDEX_BITS,
            (page, index, log) ->
                LoggedDomainEvent.in(page, index, log).stream()
                    .<MessageReader.MessageFactory>map(
                        event ->
                            sequence -> DomainEventMessages.of(event.toEntry(), sequence, types))
                    .toList()));
  }
}
