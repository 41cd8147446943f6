package dev.docket.internal.log;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A decoded event, with its place in the log and in its stream.
 *
 * @param attachment what the event's handler has already computed from it, so that a projector need
 *     not compute it again. It is never stored, so an event that is read from the log has none
 */
public record LoggedEvent(
    long position,
    StreamId stream,
    long sequence,
    Instant time,
    EventMetadata metadata,
    Object payload,
    @Nullable Object attachment) {
  /** The key under which an Axon message's metadata carries the attachment. */
  public static final String ATTACHMENT = "attachment";

  /** An event with no attachment. */
  public LoggedEvent(
      long position,
      StreamId stream,
      long sequence,
      Instant time,
      EventMetadata metadata,
      Object payload) {
    this(position, stream, sequence, time, metadata, payload, null);
  }

  public String tenant() {
    return stream.tenant();
  }
}
