package dev.docket.internal.log;

import dev.docket.internal.json.Json;
import java.util.Map;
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

  public EventMetadata(int left, @Nullable String record) {
    this(null, left, record);
  }

  public static EventMetadata of(LogEntry entry) {
    return Json.MAPPER.readValue(entry.metadata(), EventMetadata.class);
  }

  /** As an Axon message carries it. */
  public Map<String, String> asMap() {
    return record == null ? Map.of() : Map.of(RECORD, record);
  }
}
