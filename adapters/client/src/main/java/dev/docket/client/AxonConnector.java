package dev.docket.client;

import dev.docket.identity.Actor;
import dev.docket.internal.bus.BusSubscriptions;
import dev.docket.internal.bus.MergedEventSource;
import dev.docket.internal.remote.Endpoints;
import dev.docket.internal.remote.RemoteEventSource;
import dev.docket.subscription.DomainEventTypes;
import org.axonframework.commandhandling.CommandBus;
import org.axonframework.common.Registration;
import org.axonframework.eventhandling.TrackedEventMessage;
import org.axonframework.eventsourcing.eventstore.EventStorageEngine;
import org.axonframework.messaging.StreamableMessageSource;
import org.axonframework.queryhandling.QueryBus;
import org.jspecify.annotations.Nullable;

/** Makes a remote Docket look to an Axon application as an embedded one does. */
public final class AxonConnector {
  private final DocketClient client;

  public AxonConnector(DocketClient client) {
    this.client = client;
  }

  /**
   * Handles Docket's commands and queries on the buses. A command with no idempotency key gets its
   * message's identifier, so a gateway's retry does not apply it twice either.
   */
  public Registration subscribe(CommandBus commands, QueryBus queries, boolean adminCommands) {
    BusSubscriptions subscriptions = subscriptions(adminCommands);
    subscriptions.subscribe(commands);
    subscriptions.subscribe(queries);
    return () -> {
      subscriptions.close();
      return true;
    };
  }

  BusSubscriptions subscriptions(boolean adminCommands) {
    return new BusSubscriptions(client, client::call, Endpoints.requestTypes(), adminCommands);
  }

  /** The domain events of the actor's tenant. It needs the role {@code docket:subscriber}. */
  public StreamableMessageSource<TrackedEventMessage<?>> domainEvents(
      Actor subscriber, DomainEventTypes types) {
    return new RemoteEventSource(client.transport(), subscriber, types);
  }

  /**
   * Those and the application's own events, merged by time.
   *
   * @param ownStorage the engine behind {@code own}, or null if it has none, as with Axon Server
   */
  public StreamableMessageSource<TrackedEventMessage<?>> domainEventsAndOwn(
      Actor subscriber,
      DomainEventTypes types,
      StreamableMessageSource<TrackedEventMessage<?>> own,
      @Nullable EventStorageEngine ownStorage) {
    var remote = new RemoteEventSource(client.transport(), subscriber, types);
    return new MergedEventSource(own, ownStorage, remote, remote.changes());
  }
}
