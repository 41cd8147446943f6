package dev.docket.internal.log;

import static java.util.Objects.requireNonNull;

import dev.docket.internal.json.Json;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Maps between event classes and their stored names. A Java class's name is never stored, and never
 * read.
 */
public final class EventCodec {
  private final Map<String, Class<?>> classes = new HashMap<>();
  private final Map<Class<?>, StoredAs> names = new HashMap<>();

  /** The log holds an event that this version of Docket cannot read. */
  public static final class UnknownEventException extends RuntimeException {
    private UnknownEventException(LogEntry entry) {
      super(
          "The event at position "
              + entry.position()
              + " is "
              + Json.text(entry.type())
              + " revision "
              + entry.revision()
              + ", which this Docket does not know. A newer one wrote it: upgrade Docket.");
    }
  }

  public EventCodec(List<Class<?>> types) {
    for (Class<?> type : types) {
      StoredAs name = requireNonNull(type.getAnnotation(StoredAs.class), type.getName());
      names.put(type, name);
      if (classes.put(name.value(), type) != null) {
        throw new IllegalArgumentException("Two events are stored as " + name.value());
      }
    }
  }

  public Set<Class<?>> types() {
    return Set.copyOf(names.keySet());
  }

  public StoredAs nameOf(Class<?> type) {
    return requireNonNull(names.get(type), type::getName);
  }

  public Set<String> namesOf(Collection<? extends Class<?>> types) {
    return types.stream().map(type -> nameOf(type).value()).collect(Collectors.toUnmodifiableSet());
  }

  /** The class stored under a name and revision, if this version has it. */
  public Optional<Class<?>> classOf(String name, int revision) {
    Class<?> type = classes.get(name);
    return type != null && nameOf(type).revision() == revision
        ? Optional.of(type)
        : Optional.empty();
  }

  /** Encodes an event as the entry that follows {@code previousLink}. */
  public LogEntry encode(LoggedEvent event, byte[] previousLink) {
    StoredAs name = nameOf(event.payload().getClass());
    return new LogEntry(
            event.position(),
            event.stream().encode(),
            event.sequence(),
            name.value(),
            name.revision(),
            event.tenant(),
            LogEntry.micros(event.time()),
            Json.bytes(event.metadata()),
            Json.bytes(event.payload()),
            previousLink)
        .chainedTo(previousLink);
  }

  public LoggedEvent decode(LogEntry entry) {
    Class<?> type =
        classOf(entry.type(), entry.revision()).orElseThrow(() -> new UnknownEventException(entry));
    return new LoggedEvent(
        entry.position(),
        StreamId.parse(entry.stream()),
        entry.sequence(),
        entry.time(),
        Json.MAPPER.readValue(entry.metadata(), EventMetadata.class),
        Json.MAPPER.readValue(entry.payload(), type));
  }
}
