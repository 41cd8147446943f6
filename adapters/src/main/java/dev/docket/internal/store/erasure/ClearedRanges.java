package dev.docket.internal.store.erasure;

import static java.util.Objects.requireNonNull;

import dev.docket.internal.action.instance.InstanceEvent;
import dev.docket.internal.action.instance.InstanceStream;
import dev.docket.internal.deployment.MigratedValues;
import dev.docket.internal.json.Json;
import dev.docket.internal.log.ErasureEvent.Cleared;
import dev.docket.internal.log.LogEntry;
import dev.docket.internal.log.LogFormat;
import dev.docket.internal.log.LogReader;
import dev.docket.internal.log.LoggedEvent;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * Works out which values one step takes from one instance, and for which range of the log each had
 * held. A range ends at the next event that sets the field, so the stream is read only that far.
 */
final class ClearedRanges {
  private static final int FIRST_PAGE = 4;

  private final InstanceStream instance;

  /** What each redacted event of the instance sets, by position, since the log lacks it as yet. */
  private final Map<Long, ObjectNode> copies = new HashMap<>();

  /** Ranges that begin after the events read so far, by position. */
  private final NavigableMap<Long, Cleared> ahead = new TreeMap<>();

  private final List<Cleared> open = new ArrayList<>();
  private final List<Cleared> closed = new ArrayList<>();
  private long nextSequence = Long.MAX_VALUE;

  ClearedRanges(InstanceStream instance) {
    this.instance = instance;
  }

  /** Adds an event of the instance that the step redacts. */
  void add(LoggedEvent original, InstanceEvent copy) {
    copies.put(original.position(), values(copy));
    add(
        original.position(),
        original.sequence(),
        values((InstanceEvent) original.payload()),
        values(copy),
        null);
  }

  /** Adds the values that a migration gave the instance. */
  void add(long position, MigratedValues original, MigratedValues copy) {
    add(
        position,
        0,
        requireNonNull(original.values().get(instance.id())),
        copy.values().getOrDefault(instance.id(), Json.object()),
        original.migration());
  }

  private void add(
      long position, long sequence, ObjectNode was, ObjectNode is, @Nullable String migration) {
    List<String> fields =
        Stream.concat(was.propertyNames().stream(), is.propertyNames().stream())
            .distinct()
            .filter(field -> !is.hasNonNull(field) && !was.path(field).isNull())
            .toList();
    if (!fields.isEmpty()) {
      ahead.put(
          position,
          new Cleared(instance.entityId(), instance.id(), fields, position, null, migration));
      nextSequence = Math.min(nextSequence, sequence);
    }
  }

  /** The ranges, as far as this log goes. A further call reads only the events that are new. */
  List<Cleared> in(LogReader log) {
    String stream = instance.streamId().encode();
    int limit = FIRST_PAGE;
    while (!open.isEmpty() || !ahead.isEmpty()) {
      List<LogEntry> page = log.stream(stream, nextSequence, limit);
      if (page.isEmpty()) {
        break;
      }
      page.forEach(entry -> read(LogFormat.CODEC.decode(entry)));
      limit = Math.min(LogReader.PAGE, 2 * limit);
    }
    return Stream.of(closed, open, ahead.values()).flatMap(Collection::stream).toList();
  }

  private void read(LoggedEvent event) {
    begin(event.position() - 1);
    ObjectNode set = copies.getOrDefault(event.position(), values((InstanceEvent) event.payload()));
    boolean deletes = event.payload() instanceof InstanceEvent.Deleted;
    List<Cleared> before = List.copyOf(open);
    open.clear();
    for (Cleared range : before) {
      addPart(
          closed,
          range,
          field -> deletes || set.has(field),
          event.position() + event.metadata().left());
      addPart(open, range, field -> !deletes && !set.has(field), null);
    }
    begin(event.position());
    nextSequence = event.sequence() + 1;
  }

  private void begin(long upTo) {
    Map<Long, Cleared> begun = ahead.headMap(upTo, true);
    open.addAll(begun.values());
    begun.clear();
  }

  private static void addPart(
      List<Cleared> ranges, Cleared range, Predicate<String> chosen, @Nullable Long till) {
    List<String> fields = range.fields().stream().filter(chosen).toList();
    if (!fields.isEmpty()) {
      ranges.add(
          new Cleared(range.entity(), range.id(), fields, range.from(), till, range.migration()));
    }
  }

  private static ObjectNode values(InstanceEvent event) {
    if (event instanceof InstanceEvent.Created created) {
      return created.values();
    }
    if (event instanceof InstanceEvent.Changed changed) {
      return changed.after();
    }
    return event instanceof InstanceEvent.Erased erased ? erased.after() : Json.object();
  }
}
