package dev.docket.internal.log;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.docket.internal.json.Json;
import dev.docket.internal.json.Sha256;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * One entry of the log, exactly as it is stored and hashed.
 *
 * @param originalDigest the SHA-256 of the payload that was appended, if an erasure has since
 *     replaced that payload with a redacted copy, or a removal with nothing
 */
@SuppressWarnings(
    "ArrayRecordComponent") // The bytes are the point; entries are never compared whole.
public record LogEntry(
    long position,
    String stream,
    long sequence,
    String type,
    int revision,
    String tenant,
    long timeMicros,
    byte[] metadata,
    byte[] payload,
    byte[] link,
    byte @Nullable [] originalDigest) {

  /** How a copy's metadata starts. */
  private static final byte[] COPY = "{\"origin\":".getBytes(UTF_8);

  /** An entry that has the payload with which it was appended. */
  public LogEntry(
      long position,
      String stream,
      long sequence,
      String type,
      int revision,
      String tenant,
      long timeMicros,
      byte[] metadata,
      byte[] payload,
      byte[] link) {
    this(
        position,
        stream,
        sequence,
        type,
        revision,
        tenant,
        timeMicros,
        metadata,
        payload,
        link,
        null);
  }

  /** This entry with the link that chains it to the one before. */
  public LogEntry chainedTo(byte[] previousLink) {
    return with(payload, HashChain.link(previousLink, this), originalDigest);
  }

  /** This entry with a redacted copy in place of its payload. Its link still holds. */
  public LogEntry redactedTo(byte[] copy) {
    return with(copy, link, linkedDigest());
  }

  /** This entry with no payload, as the removal of its tenant leaves it. Its link still holds. */
  public LogEntry removed() {
    return redactedTo(new byte[0]);
  }

  public boolean isRemoved() {
    return isRedacted() && payload.length == 0;
  }

  /** Whether a move brought it from another log. Its metadata then has an {@link Origin}. */
  public boolean isCopy() {
    return metadata.length > COPY.length
        && Arrays.equals(metadata, 0, COPY.length, COPY, 0, COPY.length);
  }

  /** This entry as a copy for another log, given the generation that was in force. */
  LogEntry copied(long generation) {
    EventMetadata own = EventMetadata.of(this);
    var origin = new Origin(position, timeMicros, own.left(), generation);
    return with(position, timeMicros, new EventMetadata(origin, 0, own.record()));
  }

  /** This copy at its place in a chain. It is still to be {@link #chainedTo chained}. */
  public LogEntry placedAt(long place, long micros, int left) {
    EventMetadata own = EventMetadata.of(this);
    return with(place, micros, new EventMetadata(own.origin(), left, own.record()));
  }

  /** A copy with the position, time and metadata that it first had, or any other entry as it is. */
  public LogEntry original() {
    if (!isCopy()) {
      return this;
    }
    EventMetadata own = EventMetadata.of(this);
    Origin origin = requireNonNull(own.origin());
    return with(
        origin.position(), origin.timeMicros(), new EventMetadata(origin.left(), own.record()));
  }

  public boolean isRedacted() {
    return originalDigest != null;
  }

  /** The digest that the link covers: that of the payload as it was appended. */
  public byte[] linkedDigest() {
    return originalDigest != null ? originalDigest : payloadDigest();
  }

  /** The digest of the payload as it is now. */
  public byte[] payloadDigest() {
    return Sha256.of(payload);
  }

  private LogEntry with(long position, long timeMicros, EventMetadata metadata) {
    return new LogEntry(
        position,
        stream,
        sequence,
        type,
        revision,
        tenant,
        timeMicros,
        Json.bytes(metadata),
        payload,
        link,
        originalDigest);
  }

  private LogEntry with(byte[] payload, byte[] link, byte @Nullable [] originalDigest) {
    return new LogEntry(
        position,
        stream,
        sequence,
        type,
        revision,
        tenant,
        timeMicros,
        metadata,
        payload,
        link,
        originalDigest);
  }

  /** The size of its payload, by which pages and batches are limited. */
  public int payloadBytes() {
    return payload.length;
  }

  public Instant time() {
    return instant(timeMicros);
  }

  public static Instant instant(long micros) {
    return Instant.EPOCH.plus(micros, ChronoUnit.MICROS);
  }

  public static long micros(Instant time) {
    return time.getEpochSecond() * 1_000_000 + time.getNano() / 1_000;
  }
}
