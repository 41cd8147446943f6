package dev.docket.runtime;

import com.fasterxml.jackson.annotation.JsonProperty;

/** Whether the store answers, and whether the writer is running and able to commit. */
public record Health(boolean store, boolean writer) {
  @JsonProperty
  public boolean ok() {
    return store && writer;
  }
}
