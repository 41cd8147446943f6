package dev.docket.log;

import java.time.Instant;

/** An event in the log, decoded. */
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
