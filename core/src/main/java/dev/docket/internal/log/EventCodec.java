package dev.docket.internal.log;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.docket.internal.json.Json;
import dev.docket.internal.support.RandomBytes;
import java.nio.ByteBuffer;
import java.util.Base64;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/**
 * Maps between event classes and their stored names. A Java class's name is never stored, and never
 * read. Every path that reads an event calls {@link #decode}, which is where upcasters run.
 */
public final class EventCodec {
  private static final int SALT_BYTES = 12;
  private static final byte[] BEFORE_SALT = "{\"salt\":\"".getBytes(UTF_8);

  private final Map<String, Class<?>> classes = new HashMap<>();
  private final Map<Class<?>, StoredName> names = new HashMap<>();
  private final Map<Revision, Upcaster> upcasters = new HashMap<>();

  private record Revision(String type, int number) {}

  /** A type's {@link StoredAs}, whose own accessors are reflective. */
  public record StoredName(String value, int revision, int sinceFormat) {}

  /** The log holds an event that this version of Docket cannot read. */
  public static final class UnknownEventException extends RuntimeException {
    private UnknownEventException(LogEntry entry) {
      super(
          "The event at position %s is %s revision %s, which this Docket does not know. A newer one wrote it: upgrade Docket."
              .formatted(entry.position(), Json.text(entry.type()), entry.revision()));
    }
  }

  public EventCodec(Iterable<EventTypes> rooms) {
    for (EventTypes room : rooms) {
      room.types().forEach(this::addType);
      room.upcasters().forEach(this::addUpcaster);
    }
  }

  private void addType(Class<?> type) {
    StoredAs name = requireNonNull(type.getAnnotation(StoredAs.class), type.getName());
    names.put(type, new StoredName(name.value(), name.revision(), name.sinceFormat()));
    if (classes.put(name.value(), type) != null) {
      throw new IllegalArgumentException("Two events are stored as " + name.value());
    }
  }

  private void addUpcaster(Upcaster upcaster) {
    var from = new Revision(upcaster.type(), upcaster.revision());
    if (upcasters.put(from, upcaster) != null) {
      throw new IllegalArgumentException("Two upcasters convert " + from);
    }
  }

  public Set<Class<?>> types() {
    return Set.copyOf(names.keySet());
  }

  public StoredName nameOf(Class<?> type) {
    return requireNonNull(names.get(type), type::getName);
  }

  public Set<String> namesOf(Collection<? extends Class<?>> types) {
    return types.stream().map(type -> nameOf(type).value()).collect(Collectors.toUnmodifiableSet());
  }

  /**
   * The class stored under a name, if this is its current revision. A snapshot of any other is
   * ignored.
   */
  public Optional<Class<?>> classOf(String name, int revision) {
    Class<?> type = classes.get(name);
    return type != null && nameOf(type).revision() == revision
        ? Optional.of(type)
        : Optional.empty();
  }

  /** Encodes an event as the entry that follows {@code previousLink}. */
  public LogEntry encode(LoggedEvent event, byte[] previousLink) {
    StoredName name = nameOf(event.payload().getClass());
    return new LogEntry(
            event.position(),
            event.stream().encode(),
            event.sequence(),
            name.value(),
            name.revision(),
            event.tenant(),
            LogEntry.micros(event.time()),
            event.metadata().toBytes(),
            encodePayload(event.payload()),
            previousLink)
        .chainedTo(previousLink);
  }

  /**
   * An event's JSON, with a new random salt as its first member. Redaction drops the salt, so the
   * digest that stays behind confirms no guess at what was erased. Decoding passes over it.
   */
  public byte[] encodePayload(Object payload) {
    byte[] object = Json.bytes(payload);
    byte[] salt = Base64.getEncoder().encode(RandomBytes.take(SALT_BYTES));
    boolean empty = object[1] == '}';
    ByteBuffer salted =
        ByteBuffer.allocate(BEFORE_SALT.length + salt.length + object.length + (empty ? 0 : 1));
    salted.put(BEFORE_SALT).put(salt).put((byte) '"');
    return (empty ? salted : salted.put((byte) ',')).put(object, 1, object.length - 1).array();
  }

  /** Throws {@link UnknownEventException} unless upcasters lead to the event's current revision. */
  public LoggedEvent decode(LogEntry entry) {
    Object payload = decodePayload(entry);
    StreamId stream = StreamId.parse(entry.stream());
    EventMetadata metadata = EventMetadata.of(entry);
    if (!entry.isCopy()) {
      return new LoggedEvent(
          entry.position(), stream, entry.sequence(), entry.time(), metadata, payload);
    }
    Origin origin = requireNonNull(metadata.origin());
    return new LoggedEvent(
        origin.position(),
        stream,
        entry.sequence(),
        LogEntry.instant(origin.timeMicros()),
        new EventMetadata(origin.left(), metadata.record()),
        payload,
        null,
        new LoggedEvent.Copy(entry.position(), metadata.left(), origin.generation()));
  }

  /** False only if the decoded event has none of these members. It costs far less than decoding. */
  public boolean mayHaveMember(LogEntry entry, String... members) {
    String payload = new String(entry.payload(), ISO_8859_1);
    return classOf(entry.type(), entry.revision()).isEmpty()
        || Stream.of(members).anyMatch(member -> payload.contains('"' + member + '"'));
  }

  private Object decodePayload(LogEntry entry) {
    Class<?> type = classes.get(entry.type());
    if (type == null || entry.revision() > nameOf(type).revision()) {
      throw new UnknownEventException(entry);
    }
    int current = nameOf(type).revision();
    if (entry.revision() == current) {
      return Json.MAPPER.readValue(entry.payload(), type);
    }
    Function<ObjectNode, ObjectNode> upcast = Function.identity();
    for (int revision = entry.revision(); revision < current; revision++) {
      Upcaster next = upcasters.get(new Revision(entry.type(), revision));
      if (next == null) {
        throw new UnknownEventException(entry);
      }
      upcast = upcast.andThen(next.toNextRevision());
    }
    return Json.MAPPER.treeToValue(
        upcast.apply(Json.MAPPER.readValue(entry.payload(), ObjectNode.class)), type);
  }
}
