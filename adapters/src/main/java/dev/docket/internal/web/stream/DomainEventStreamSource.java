package dev.docket.internal.web.stream;

import dev.docket.effect.ReadDomainEvents;
import dev.docket.error.RefusedException;
import dev.docket.identity.Actor;
import dev.docket.internal.delivery.subscription.DomainEventFeed;
import dev.docket.internal.tenancy.TenantScope;

/** A tenant's domain events. Each page is read when the client can take it. */
public final class DomainEventStreamSource implements EventSource {
  private final DomainEventFeed feed;
  private final Actor actor;
  private volatile Runnable unsubscribe = () -> {};
  private String token;

  public DomainEventStreamSource(DomainEventFeed feed, Actor actor, String token) {
    this.feed = feed;
    this.actor = actor;
    this.token = token;
  }

  @Override
  public void open(ServerSentEventStream stream) {
    unsubscribe = feed.addListener(stream::wake);
  }

  @Override
  public String next(ServerSentEventStream stream, boolean heartbeat) {
    ReadDomainEvents.Page page;
    try {
      var query = new ReadDomainEvents(actor, token, ReadDomainEvents.DEFAULT_LIMIT);
      page = TenantScope.during(actor.tenant(), () -> feed.read(query));
    } catch (RefusedException refused) {
      stream.end(); // The client comes back with its last id, and gets the refusal as a status.
      return "";
    }
    var text = new StringBuilder();
    page.entries()
        .forEach(
            entry ->
                text.append("id: " + entry.token() + "\n" + EventSource.event("event", entry)));
    token = page.token();
    if (page.more()) {
      stream.wake();
    }
    // An id with no data only moves the client's position.
    return text + (heartbeat ? "id: " + token + "\n\n" : "");
  }

  @Override
  public void close() {
    unsubscribe.run();
  }
}
