package dev.docket.internal.log;

import dev.docket.internal.json.Json;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * An entry's metadata.
 *
 * @param origin present in a copy, which a move brought from another log
 * @param left how many events of the same unit of work follow; a whole record ends at 0
 * @param record the action record that an event on another stream belongs to
 */
public record EventMetadata(@Nullable Origin origin, int left, @Nullable String record) {
  /** The key under which an Axon message carries {@link #record}. */
  public static final String RECORD = "record";

  /** By {@link #left}, the JSON of the commonest metadata, which has nothing else. */
  private static final List<byte[]> PLAIN =
      IntStream.range(0, 16).mapToObj(left -> Json.bytes(new EventMetadata(left, null))).toList();

  public EventMetadata(int left, @Nullable String record) {
    this(null, left, record);
  }

  public static EventMetadata of(LogEntry entry) {
    return Json.MAPPER.readValue(entry.metadata(), EventMetadata.class);
  }

  /** Its JSON, in an array that must not be changed. */
  byte[] toBytes() {
    return origin == null && record == null && left < PLAIN.size()
        ? PLAIN.get(left)
        : Json.bytes(this);
  }

  /** As an Axon message carries it. */
  public Map<String, String> asMap() {
    return record == null ? Map.of() : Map.of(RECORD, record);
  }
}
