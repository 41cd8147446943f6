package dev.docket.internal.log;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A decoded event, with the position, time and metadata that it was first appended with. A move
 * changes none of them.
 *
 * @param attachment what the event's handler has already computed from it, so that a projector need
 *     not compute it again. It is never stored, so an event that is read from the log has none
 * @param copy present if it was decoded from a copy in a chain
 */
public record LoggedEvent(
    long position,
    StreamId stream,
    long sequence,
    Instant time,
    EventMetadata metadata,
    Object payload,
    @Nullable Object attachment,
    @Nullable Copy copy) {
  /** The key under which an Axon message's metadata carries the attachment. */
  public static final String ATTACHMENT = "attachment";

  /**
   * What a chain says of a copy.
   *
   * @param place its position in the chain
   * @param left how many entries of the chain's unit of work follow
   * @param generation of the program that was in force when the event was first appended
   */
  public record Copy(long place, int left, long generation) {}

  /** An event that is no copy. */
  public LoggedEvent(
      long position,
      StreamId stream,
      long sequence,
      Instant time,
      EventMetadata metadata,
      Object payload,
      @Nullable Object attachment) {
    this(position, stream, sequence, time, metadata, payload, attachment, null);
  }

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

  /** Its position in the chain that it was read from. */
  public long place() {
    return copy == null ? position : copy.place();
  }

  /** The {@link #place} at which the chain's unit of work ends. */
  public long endOfStoredUnit() {
    return place() + (copy == null ? metadata.left() : copy.left());
  }

  public String tenant() {
    return stream.tenant();
  }
}
