package dev.docket.internal.delivery.subscription;

import dev.docket.internal.delivery.subscription.MessageReader.MessageFactory;
import dev.docket.internal.log.EventMetadata;
import dev.docket.internal.log.LogEntry;
import dev.docket.internal.log.LogFormat;
import dev.docket.internal.log.LogReader;
import dev.docket.internal.log.LogTail;
import dev.docket.internal.log.MoveEvent;
import dev.docket.internal.projection.engine.ReadSnapshot;
import dev.docket.internal.projection.engine.ReadStore;
import dev.docket.subscription.LogRewoundException;
import dev.docket.subscription.LogToken;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A stream's place in one log, and the page that follows it. An event counts in the log where it
 * was first committed, whatever moves follow, so it has one token and its copies are passed over.
 */
final class LogCursor {
  private static final Set<String> HAND_OVERS =
      LogFormat.CODEC.namesOf(List.of(MoveEvent.Departed.class, MoveEvent.Arrived.class));

  /** What a cursor has next. */
  sealed interface Item {}

  record Message(LogToken token, MessageFactory factory) implements Item {}

  /** A tenant left. The place moves past it, so that tokens show its events here to be handled. */
  record Departure(LogToken token) implements Item {}

  /**
   * A tenant came. What follows must wait until the other log's cursor has passed the departure.
   */
  record Arrival(String from, long departure) implements Item {}

  /** {@code messages} is by position, and lacks those of removed entries. */
  private record Page(List<LogEntry> entries, Map<Long, List<MessageFactory>> messages, long end) {}

  private final String name;
  private final FollowedLogs logs;
  private final MessageReader reader;
  private final Set<String> types = new HashSet<>();
  private final Deque<Item> waiting = new ArrayDeque<>();
  private LogToken place;

  /**
   * The timeline in which {@link #place} was checked against the log and later entries were read.
   */
  private long timeline = -1;

  private long read;

  LogCursor(String name, FollowedLogs logs, MessageReader reader, LogToken place) {
    this.name = name;
    this.logs = logs;
    this.reader = reader;
    this.place = place;
    types.addAll(reader.types());
    types.addAll(types.isEmpty() ? Set.of() : HAND_OVERS);
  }

  String name() {
    return name;
  }

  /** The token of what was taken last. */
  LogToken place() {
    return place;
  }

  boolean hasPassed(long position) {
    return reader.position(place) >= position;
  }

  /** Reads until it has an item, or has reached the durable head. */
  void fill(ReadStore store) {
    for (LogTail.State tail = store.tail().state();
        tail.timeline() != timeline || (waiting.isEmpty() && read < tail.position());
        tail = store.tail().state()) {
      Page page = store.read(this::fetch);
      List<LogEntry> removed = page.entries().stream().filter(LogEntry::isRemoved).toList();
      page.messages().putAll(new MovedEntries(logs, reader).messagesOf(name, removed));
      page.entries()
          .forEach(
              entry -> enqueue(entry, page.messages().getOrDefault(entry.position(), List.of())));
      read = page.end();
    }
  }

  @Nullable Item peek() {
    return waiting.peek();
  }

  void take() {
    Item item = waiting.remove();
    if (item instanceof Message message) {
      place = message.token();
    } else if (item instanceof Departure departure) {
      place = departure.token();
    }
  }

  /** After a rewind it reads on from its place, unless that was lost too. */
  private Page fetch(ReadSnapshot snapshot) {
    LogReader log = snapshot.log();
    if (snapshot.timeline() != timeline) {
      waiting.clear();
      long position = reader.position(place);
      boolean linked = !place.getLink().isEmpty();
      if (!snapshot.holds(position, linked ? place.getLink() : null)) {
        throw new LogRewoundException(
            position, linked ? LogEntry.instant(place.getTimeMicros() + 1) : null);
      }
      read = Math.max(0, position - 1);
      timeline = snapshot.timeline();
    }
    long upTo = log.advance(read, LogEventSource.POSITIONS_PER_READ, snapshot.position());
    List<LogEntry> stored = log.storedPage(read, upTo, types);
    List<LogEntry> own = firstCommittedIn(log, stored);
    List<LogEntry> kept = own.stream().filter(entry -> !entry.isRemoved()).toList();
    List<LogEntry> originals = kept.stream().map(LogEntry::original).toList();
    Map<Long, List<MessageFactory>> messages = new HashMap<>();
    for (int index = 0; index < kept.size(); index++) {
      if (reader.wants(kept.get(index))) {
        messages.put(kept.get(index).position(), reader.entries().read(originals, index, log));
      }
    }
    return new Page(
        own, messages, stored.isEmpty() ? upTo : stored.get(stored.size() - 1).position());
  }

  /** The copies that a tenant's export brought have their originals in none of the logs. */
  private static List<LogEntry> firstCommittedIn(LogReader log, List<LogEntry> stored) {
    Map<Long, Boolean> importedByUnit = new HashMap<>();
    return stored.stream()
        .filter(
            entry ->
                !entry.isCopy()
                    || importedByUnit.computeIfAbsent(
                        entry.position() + EventMetadata.of(entry).left(),
                        end ->
                            ((MoveEvent)
                                    LogFormat.CODEC.decode(log.at(end).orElseThrow()).payload())
                                .move()
                                .comesFromExport()))
        .toList();
  }

  private void enqueue(LogEntry entry, List<MessageFactory> factories) {
    if (reader.tokenAfter(entry).getGlobalIndex() <= place.getGlobalIndex()) {
      return;
    }
    Object handOver =
        HAND_OVERS.contains(entry.type()) ? LogFormat.CODEC.decode(entry).payload() : null;
    if (handOver instanceof MoveEvent.Arrived arrived) {
      waiting.add(new Arrival(arrived.move().from(), arrived.departure().position()));
    }
    for (int number = 0; number < factories.size(); number++) {
      LogToken token = reader.token(entry, number);
      if (token.getGlobalIndex() > place.getGlobalIndex()) {
        waiting.add(new Message(token, factories.get(number)));
      }
    }
    if (handOver instanceof MoveEvent.Departed) {
      waiting.add(new Departure(reader.tokenAfter(entry)));
    }
  }
}
