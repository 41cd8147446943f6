package dev.docket.internal.remote;

import dev.docket.effect.ReadDomainEvents;
import dev.docket.error.RefusedException;
import dev.docket.identity.Actor;
import dev.docket.internal.bus.DomainEventMessages;
import dev.docket.internal.bus.FeedTokens;
import dev.docket.internal.bus.SignalledStream;
import dev.docket.internal.bus.SourceChanges;
import dev.docket.subscription.DomainEventTypes;
import dev.docket.subscription.LogRewoundException;
import dev.docket.subscription.LogToken;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.atomic.AtomicLong;
import org.axonframework.common.stream.BlockingStream;
import org.axonframework.eventhandling.GenericTrackedDomainEventMessage;
import org.axonframework.eventhandling.TrackedEventMessage;
import org.axonframework.eventhandling.TrackingToken;
import org.axonframework.messaging.StreamableMessageSource;
import org.jspecify.annotations.Nullable;

/**
 * One tenant's domain events on the server, for an Axon streaming processor. Its messages and
 * tokens are those of the embedded source. A stream reads pages as its processor asks, and the
 * server's live route only says when to read again.
 */
public final class RemoteEventSource implements StreamableMessageSource<TrackedEventMessage<?>> {
  private static final Endpoint LIVE = new Endpoint(Endpoint.Form.GET, "/events/live", null, false);

  private final HttpTransport transport;
  private final Actor actor;
  private final DomainEventTypes types;

  /** Grows whenever the server may have events that a stream has not asked for. */
  private final AtomicLong version = new AtomicLong();

  private final AtomicLong pagesRead = new AtomicLong();

  public RemoteEventSource(HttpTransport transport, Actor actor, DomainEventTypes types) {
    this.transport = transport;
    this.actor = actor;
    this.types = types;
  }

  public SourceChanges changes() {
    return new SourceChanges(this::createHeadToken, pagesRead::get);
  }

  @Override
  public BlockingStream<TrackedEventMessage<?>> openStream(@Nullable TrackingToken after) {
    return new RemoteStream(after == null ? null : FeedTokens.text(after));
  }

  /** Open streams then give all that is before it, which a merge by time relies on. */
  @Override
  public TrackingToken createHeadToken() {
    LogToken head = token(read(ReadDomainEvents.NOW, 0).token());
    version.incrementAndGet();
    return head;
  }

  @Override
  public TrackingToken createTokenAt(Instant time) {
    return token(read(time.toString(), 0).token());
  }

  private ReadDomainEvents.Page read(@Nullable String after, int limit) {
    var query = new ReadDomainEvents(actor, after, limit);
    try {
      return new RemoteRequests(transport).send(query, "", transport.newDeadline());
    } catch (RefusedException refused) {
      Instant resumeAt = refused.problem().details().timestamp("resumeAt");
      if (resumeAt == null || after == null) {
        throw refused;
      }
      LogToken lost = token(after);
      throw new LogRewoundException(
          lost.getGlobalIndex() >> FeedTokens.INDEX_BITS,
          lost.getLink().isEmpty() ? null : resumeAt);
    }
  }

  private static LogToken token(String text) {
    return FeedTokens.parse(text).orElseThrow();
  }

  private final class RemoteStream extends SignalledStream
      implements ServerSentEventReader.Listener {
    private final Queue<ReadDomainEvents.Entry> waiting = new ArrayDeque<>();
    private final ServerSentEventReader live =
        new ServerSentEventReader(transport, this, this::fail);
    private @Nullable String after;
    private long versionRead = -1;
    private boolean more = true;

    RemoteStream(@Nullable String after) {
      this.after = after;
      onClose(live::close);
    }

    /** The route's first message follows the connection, so no commit falls between the two. */
    @Override
    public HttpCall call() {
      return LIVE.call(new ReadDomainEvents(actor, ReadDomainEvents.NOW, 0), "");
    }

    @Override
    public void onEvent(Map<String, String> fields) {
      version.incrementAndGet();
      signal();
    }

    @Override
    protected Optional<TrackedEventMessage<?>> poll() {
      while (waiting.isEmpty() && (more || versionRead != version.get())) {
        fetch();
      }
      ReadDomainEvents.Entry entry = waiting.peek();
      if (entry == null) {
        return Optional.empty();
      }
      // An event that does not fit its class stays next, so that it is never skipped.
      LogToken token = token(entry.token());
      var message = DomainEventMessages.of(entry, token.getGlobalIndex(), types);
      waiting.remove();
      return Optional.of(new GenericTrackedDomainEventMessage<>(token, message));
    }

    private void fetch() {
      long asked = version.get();
      ReadDomainEvents.Page page = read(after, ReadDomainEvents.MAX_LIMIT);
      if (versionRead < 0) {
        live.start();
      }
      versionRead = asked;
      waiting.addAll(page.entries());
      after = page.token();
      more = page.more();
      pagesRead.incrementAndGet();
    }
  }
}
