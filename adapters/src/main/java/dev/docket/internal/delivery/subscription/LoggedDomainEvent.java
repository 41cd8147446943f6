package dev.docket.internal.delivery.subscription;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.docket.action.ActionRequest;
import dev.docket.effect.DomainEvent;
import dev.docket.effect.ReadDomainEvents;
import dev.docket.internal.action.decision.Decision;
import dev.docket.internal.action.record.ActionJournal;
import dev.docket.internal.action.record.ActionSeed;
import dev.docket.internal.bus.FeedTokens;
import dev.docket.internal.log.LogEntry;
import dev.docket.internal.log.LogFormat;
import dev.docket.internal.log.LogReader;
import dev.docket.internal.log.LoggedEvent;
import dev.docket.subscription.LogToken;
import dev.docket.value.Values;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * A domain event with its place in the log, and the lineage of its record.
 *
 * @param number its index among its journal's events
 */
record LoggedDomainEvent(
    LogEntry journal,
    int number,
    String recordId,
    Decision.EmittedEvent emitted,
    ActionRequest.Lineage lineage) {
  /** The entries that {@link #in} needs. */
  static final Set<String> TYPES =
      LogFormat.CODEC.namesOf(List.of(ActionSeed.class, ActionJournal.class));

  private static final Set<String> JOURNALS = LogFormat.CODEC.namesOf(List.of(ActionJournal.class));

  /** The events of one entry in a page of {@link #TYPES}. */
  static List<LoggedDomainEvent> in(List<LogEntry> page, int index, LogReader log) {
    LogEntry entry = page.get(index);
    if (!JOURNALS.contains(entry.type())) {
      return List.of();
    }
    LoggedEvent journal = LogFormat.CODEC.decode(entry);
    List<Decision.EmittedEvent> events = ((ActionJournal) journal.payload()).events();
    if (events.isEmpty()) {
      return List.of();
    }
    String recordId = journal.stream().parts().get(0);
    ActionSeed seed =
        index > 0 && page.get(index - 1).stream().equals(entry.stream())
            ? (ActionSeed) LogFormat.CODEC.decode(page.get(index - 1)).payload()
            : seedAt(log, entry.stream(), entry.sequence() - 1);
    ActionSeed first = entry.sequence() == 1 ? seed : seedAt(log, entry.stream(), 0);
    var lineage =
        new ActionRequest.Lineage(
            requireNonNullElse(first.correlationId(), recordId), recordId, seed.traceparent());
    return IntStream.range(0, events.size())
        .mapToObj(
            number -> new LoggedDomainEvent(entry, number, recordId, events.get(number), lineage))
        .toList();
  }

  private static ActionSeed seedAt(LogReader log, String stream, long sequence) {
    return (ActionSeed) LogFormat.CODEC.decode(log.stream(stream, sequence, 1).get(0)).payload();
  }

  LogToken token() {
    return LogEventSource.token(journal, FeedTokens.INDEX_BITS, number);
  }

  ReadDomainEvents.Entry toEntry() {
    return new ReadDomainEvents.Entry(
        FeedTokens.text(token()),
        recordId + "/" + journal.sequence() + "/" + number,
        journal.time(),
        requireNonNull(lineage.correlationId()),
        lineage.traceparent(),
        toDomainEvent());
  }

  private DomainEvent toDomainEvent() {
    return new DomainEvent(
        journal.tenant(),
        recordId,
        journal.position(),
        emitted.name(),
        emitted.action(),
        emitted.id(),
        Values.of(emitted.payload()));
  }
}
