package dev.docket.internal.store;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.docket.internal.log.Rewind;
import org.jspecify.annotations.Nullable;

/**
 * Whether the store answers, and whether the writer is running and able to commit.
 *
 * @param rewind the last time since this node started that the log lost events. The node has
 *     recovered, so it is still ok
 */
public record Health(
    boolean store,
    boolean writer,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Rewind rewind) {
  public Health(boolean store, boolean writer) {
    this(store, writer, null);
  }

  @JsonProperty
  public boolean ok() {
    return store && writer;
  }
}
