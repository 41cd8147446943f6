package dev.docket.internal.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.docket.internal.json.Json;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.io.JsonStringEncoder;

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

  /** Its JSON. Every event has one, so the common shapes are written without the mapper. */
  byte[] toBytes() {
    if (origin != null) {
      return Json.bytes(this);
    }
    var json = new StringBuilder(64).append("{\"left\":").append(left);
    if (record != null) {
      JsonStringEncoder.getInstance().quoteAsString(record, json.append(",\"record\":\""));
      json.append('"');
    }
    return json.append('}').toString().getBytes(UTF_8);
  }

  /** As an Axon message carries it. */
  public Map<String, String> asMap() {
    return record == null ? Map.of() : Map.of(RECORD, record);
  }
}
