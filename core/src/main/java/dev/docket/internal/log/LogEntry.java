package dev.docket.internal.log;

import java.time.Instant;
import java.time.temporal.ChronoUnit;

/** One row of the log, exactly as it is stored and hashed. */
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
    byte[] link) {

  /** This entry with the link that chains it to the one before. */
  public LogEntry chainedTo(byte[] previousLink) {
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
        HashChain.link(previousLink, this));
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
