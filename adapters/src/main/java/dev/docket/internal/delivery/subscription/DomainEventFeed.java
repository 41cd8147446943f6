package dev.docket.internal.delivery.subscription;

import dev.docket.effect.ReadDomainEvents;
import dev.docket.error.ErrorCode;
import dev.docket.error.RefusedException;
import dev.docket.identity.Roles;
import dev.docket.internal.bus.FeedTokens;
import dev.docket.internal.log.LogEntry;
import dev.docket.internal.log.LogMark;
import dev.docket.internal.projection.engine.ReadSnapshot;
import dev.docket.internal.projection.engine.ReadStore;
import dev.docket.subscription.LogToken;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Answers {@link ReadDomainEvents}. A token is the three parts of the {@link LogToken} that {@link
 * DomainEventSource} gives the same event.
 */
public record DomainEventFeed(ReadStore store) {
  private static final long LAST_NUMBER = (1L << FeedTokens.INDEX_BITS) - 1;
  private static final LogToken ORIGIN = new LogToken(LAST_NUMBER, LogMark.ORIGIN.link(), 0);

  public ReadDomainEvents.Page read(ReadDomainEvents query) {
    query.actor().require(Roles.SUBSCRIBER, Roles.AUDITOR);
    if (query.limit() < 0 || query.limit() > ReadDomainEvents.MAX_LIMIT) {
      throw ErrorCode.REQUEST_INVALID.refusal(
          "limit must be from 0 to " + ReadDomainEvents.MAX_LIMIT + ".");
    }
    return store.read(
        whole -> {
          ReadSnapshot snapshot = whole.withFixedPlans().of(query.actor().tenant());
          return page(snapshot, query, start(snapshot, query.after()));
        });
  }

  /** Runs the listener when there may be more to read. Returns the action that removes it. */
  public Runnable addListener(Runnable listener) {
    return store.tail().onChange(listener);
  }

  private static ReadDomainEvents.Page page(
      ReadSnapshot snapshot, ReadDomainEvents query, LogToken after) {
    long position = after.getGlobalIndex() >> FeedTokens.INDEX_BITS;
    boolean insideEntry = (after.getGlobalIndex() & LAST_NUMBER) != LAST_NUMBER;
    long read = insideEntry ? position - 1 : position;
    if (query.limit() == 0 || read == snapshot.position()) {
      return new ReadDomainEvents.Page(
          List.of(), FeedTokens.text(after), read < snapshot.position());
    }
    long upTo =
        snapshot.log().advance(read, LogEventSource.POSITIONS_PER_READ, snapshot.position());
    List<ReadDomainEvents.Entry> entries = new ArrayList<>();
    // It ends with the first page of the log that has events, since a page bounds their bytes.
    while (entries.isEmpty() && read < upTo) {
      List<LogEntry> page = snapshot.log().page(read, upTo, LoggedDomainEvent.TYPES);
      for (int index = 0; index < page.size(); index++) {
        if (!page.get(index).tenant().equals(query.actor().tenant())) {
          continue;
        }
        for (LoggedDomainEvent event : LoggedDomainEvent.in(page, index, snapshot.log())) {
          if (event.token().getGlobalIndex() > after.getGlobalIndex()) {
            if (entries.size() == query.limit()) {
              return new ReadDomainEvents.Page(
                  entries, entries.get(entries.size() - 1).token(), true);
            }
            entries.add(event.toEntry());
          }
        }
      }
      read = page.isEmpty() ? upTo : page.get(page.size() - 1).position();
    }
    return new ReadDomainEvents.Page(
        entries, FeedTokens.text(tokenAfter(snapshot, read)), read < snapshot.position());
  }

  private static LogToken start(ReadSnapshot snapshot, @Nullable String after) {
    if (after == null) {
      return ORIGIN;
    }
    if (after.equals(ReadDomainEvents.NOW)) {
      return tokenAfter(snapshot, snapshot.position());
    }
    LogToken token = FeedTokens.parse(after).orElse(null);
    if (token == null) {
      return tokenAfter(snapshot, snapshot.log().positionAt(justBefore(after)));
    }
    long position = token.getGlobalIndex() >> FeedTokens.INDEX_BITS;
    if (!snapshot.holds(position, token.getLink().isEmpty() ? null : token.getLink())) {
      String resumeAt = LogEntry.instant(token.getTimeMicros() + 1).toString();
      throw new RefusedException(
          ErrorCode.NOT_FOUND
              .problem(
                  "The log does not hold this token's place. It may have lost events in a failover or a restore."
                      + " To go on, read after "
                      + resumeAt
                      + ".")
              .withDetail("resumeAt", resumeAt));
    }
    return position == 0 ? ORIGIN : token;
  }

  private static Instant justBefore(String instant) {
    try {
      return Instant.parse(instant).minusNanos(1);
    } catch (DateTimeException malformed) {
      throw ErrorCode.REQUEST_INVALID.refusal(
          "after must be a token from an earlier answer, 'now', or an instant such as 2026-03-02T09:00:00Z.");
    }
  }

  private static LogToken tokenAfter(ReadSnapshot snapshot, long position) {
    return snapshot.log().lastUpTo(position).map(entry -> token(entry, LAST_NUMBER)).orElse(ORIGIN);
  }

  private static LogToken token(LogEntry entry, long number) {
    return LogEventSource.token(entry, FeedTokens.INDEX_BITS, number);
  }
}
