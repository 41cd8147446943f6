package dev.docket.internal.web.stream;

import dev.docket.effect.ReadBroadcasts;
import dev.docket.error.ErrorCode;
import dev.docket.error.RefusedException;
import dev.docket.identity.Actor;
import dev.docket.internal.delivery.subscription.RealtimeBroadcaster;
import dev.docket.internal.tenancy.TenantNotHeld;
import dev.docket.internal.tenancy.TenantScope;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The events of {@code realtime@1}. Each page is read from the log when the client can take it, so
 * a slow client uses one page of memory and misses nothing.
 */
public final class BroadcastEventSource implements EventSource {
  /** No effect's name has a colon. */
  private static final String REWOUND = "docket:rewound";

  private final RealtimeBroadcaster broadcaster;
  private final Actor actor;
  private final @Nullable String channel;
  private volatile Runnable unsubscribe = () -> {};
  private ServerSentEventId position;

  public BroadcastEventSource(
      RealtimeBroadcaster broadcaster,
      Actor actor,
      @Nullable String channel,
      ServerSentEventId position) {
    this.broadcaster = broadcaster;
    this.actor = actor;
    this.channel = channel;
    this.position = position;
  }

  @Override
  public void open(ServerSentEventStream stream) {
    unsubscribe = broadcaster.addListener(actor, stream::wake);
  }

  @Override
  public String next(ServerSentEventStream stream, boolean heartbeat) {
    var text = new StringBuilder();
    try {
      ReadBroadcasts.Page page =
          read(new ReadBroadcasts(actor, position.position(), channel, position.link()));
      for (ReadBroadcasts.Broadcast event : page.broadcasts()) {
        text.append(idLine(new ServerSentEventId(event.position(), event.link())))
            .append(EventSource.event(event.name(), event));
      }
      position = ServerSentEventId.endOf(page);
      if (page.more()) {
        stream.wake();
      }
    } catch (RefusedException refused) {
      if (TenantNotHeld.is(refused) || refused.problem().is(ErrorCode.ACCESS_DENIED)) {
        // The client comes back with its last id, and reaches the tenant's next log or its refusal.
        stream.end();
        return "";
      }
      if (!refused.problem().is(ErrorCode.NOT_FOUND)) {
        throw refused;
      }
      text.append(skipToHead());
    }
    // An id with no data only moves the client's position.
    return text + (heartbeat ? idLine(position) + "\n" : "");
  }

  /** The log has lost the client's position. Returns the event that says so. */
  private String skipToHead() {
    long lost = position.position();
    position = ServerSentEventId.endOf(read(new ReadBroadcasts(actor, null, channel)));
    return idLine(position)
        + EventSource.event(REWOUND, Map.of("lostPosition", lost, "position", position.position()));
  }

  private ReadBroadcasts.Page read(ReadBroadcasts query) {
    return TenantScope.during(actor.tenant(), () -> broadcaster.read(query));
  }

  private static String idLine(ServerSentEventId id) {
    return "id: " + id.text() + "\n";
  }

  @Override
  public void close() {
    unsubscribe.run();
  }
}
