package dev.docket.log;

import java.time.Instant;

/** A decoded event, with its place in the log and in its stream. */
public record Recorded(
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
