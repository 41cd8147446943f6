package dev.docket.internal.store;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.docket.internal.log.Rewind;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Whether the store answers, and whether the writer is running and able to commit.
 *
 * @param rewind the last time since this node started that the log lost events. The node has
 *     recovered, so it is still ok
 * @param logs each log's own health, where a node has several
 */
public record Health(
    boolean store,
    boolean writer,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Rewind rewind,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Map<String, Health> logs) {

  public Health(boolean store, boolean writer, @Nullable Rewind rewind) {
    this(store, writer, rewind, null);
  }

  /** A node is of use while any log is, and every other node has the same logs down. */
  public static Health ofLogs(Map<String, Health> logs) {
    return new Health(
        logs.values().stream().anyMatch(Health::store),
        logs.values().stream().anyMatch(Health::ok),
        null,
        logs);
  }

  public Health(boolean store, boolean writer) {
    this(store, writer, null);
  }

  @JsonProperty
  public boolean ok() {
    return store && writer;
  }
}
