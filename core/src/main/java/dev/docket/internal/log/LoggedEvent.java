package dev.docket.internal.log;

import java.time.Instant;

/** A decoded event, with its place in the log and in its stream. */
public record LoggedEvent(
    long position,
    StreamId stream,
    long sequence,
    Instant time,
    EventMetadata metadata,
    Object payload) {
  public String tenant() {
    return stream.tenant();
  }
}
