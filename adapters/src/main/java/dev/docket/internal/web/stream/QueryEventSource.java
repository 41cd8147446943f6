package dev.docket.internal.web.stream;

import dev.docket.error.Problem;
import dev.docket.identity.Actor;
import dev.docket.internal.transport.ErrorEnvelope;
import dev.docket.internal.web.http.ServerCapacity;
import dev.docket.query.QueryRecord;
import dev.docket.query.WatchQuery;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * A live query's answers. The query does not run while one is unsent, so a slow client costs the
 * memory of one answer, and then gets the latest. Events have no id and the heartbeat is a comment,
 * since a position would show when hidden rows change.
 */
public final class QueryEventSource implements EventSource {
  private final Actor actor;
  private final ServerCapacity capacity;
  private final WatchQuery.Subscription subscription;

  /** At most the first answer, one more, and an error. */
  private final Queue<Event> unsent = new ArrayDeque<>();

  private @Nullable CompletableFuture<?> beingWritten;
  private boolean closed;

  /** The future completes once the text is written, or no longer wanted. */
  private record Event(String text, CompletableFuture<?> done) {}

  public QueryEventSource(Actor actor, WatchQuery.Opened opened, ServerCapacity capacity) {
    this.actor = actor;
    this.capacity = capacity;
    subscription = opened.subscription();
    var unused = enqueue(opened.answer());
  }

  @Override
  public void open(ServerSentEventStream stream) {
    subscription.start(
        new WatchQuery.Listener() {
          @Override
          public CompletableFuture<?> onAnswer(QueryRecord answer) {
            CompletableFuture<?> written = enqueue(answer);
            stream.wake();
            return written;
          }

          @Override
          public void onEnd(Problem problem) {
            String text = EventSource.event("error", ErrorEnvelope.of(problem, null));
            var unused = enqueue(text, stream::end);
            stream.wake();
          }
        });
  }

  /** Refuses with {@code OVERLOADED} if memory is short. A live query then tries again. */
  private CompletableFuture<?> enqueue(QueryRecord answer) {
    String text = EventSource.event("answer", answer);
    return enqueue(text, capacity.reserveEvent(actor, text.length()));
  }

  private CompletableFuture<?> enqueue(String text, Runnable afterwards) {
    var done = new CompletableFuture<@Nullable Void>();
    synchronized (this) {
      if (closed) {
        done.complete(null);
      } else {
        unsent.add(new Event(text, done));
      }
    }
    return done.thenRun(afterwards);
  }

  @Override
  public String next(ServerSentEventStream stream, boolean heartbeat) {
    CompletableFuture<?> written;
    Event event;
    synchronized (this) {
      written = beingWritten;
      event = unsent.poll();
      beingWritten = event == null ? null : event.done();
    }
    if (written != null) {
      written.complete(null);
    }
    if (event == null) {
      return heartbeat ? ":\n\n" : "";
    }
    stream.wake(); // The next call shows that this event is written.
    return event.text();
  }

  @Override
  public void close() {
    subscription.close();
    Queue<CompletableFuture<?>> abandoned = new ArrayDeque<>();
    synchronized (this) {
      closed = true;
      unsent.forEach(event -> abandoned.add(event.done()));
      unsent.clear();
      if (beingWritten != null) {
        abandoned.add(beingWritten);
      }
    }
    abandoned.forEach(done -> done.complete(null));
  }
}
