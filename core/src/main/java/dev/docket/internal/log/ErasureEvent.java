package dev.docket.internal.log;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.docket.internal.json.Json;
import java.util.List;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * An event on the stream of one erasure. An erasure begins with a committed {@code erase}, redacts
 * the log in steps, and is then complete.
 */
public sealed interface ErasureEvent {
  String KIND = "erasure";

  /** The record that committed the {@code erase}. */
  String record();

  /** The stream of the erasure that the {@code instance.erased} event at a position began. */
  static StreamId stream(String tenant, long position) {
    return StreamId.of(KIND, tenant, Long.toString(position));
  }

  /**
   * Some entries were redacted, in this event's transaction.
   *
   * @param copies by position, the SHA-256 of the copy that took the place of each payload
   * @param cleared what a read model that has seen the originals must now remove
   */
  @StoredAs("erasure.step")
  record Step(
      String record,
      SortedMap<Long, String> copies,
      @JsonInclude(JsonInclude.Include.NON_EMPTY) List<Cleared> cleared)
      implements ErasureEvent {}

  /** No copy of the subject's values is left, and no step follows. */
  @StoredAs("erasure.completed")
  record Completed(String record) implements ErasureEvent {}

  /**
   * Stored fields of an instance that a redaction left without a value, for a range of the log.
   *
   * @param from the position of the event that had set them
   * @param till the end of the unit of work that next set them; null if none has
   * @param migration the migration that had set them, if one did
   */
  record Cleared(
      int entity,
      String id,
      List<String> fields,
      long from,
      @Nullable Long till,
      @Nullable String migration) {
    /** The fields as an event would hold them. */
    public ObjectNode values() {
      ObjectNode values = Json.object();
      fields.forEach(values::putNull);
      return values;
    }
  }
}
