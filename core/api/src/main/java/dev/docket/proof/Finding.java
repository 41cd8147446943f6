package dev.docket.proof;

import org.jspecify.annotations.Nullable;

/**
 * A discrepancy that a verification found.
 *
 * @param position the first bad position, or that of the event that last wrote a bad row
 * @param line where it is in an export
 */
public record Finding(Kind kind, @Nullable Long position, @Nullable Long line, String message) {
  /** What was being checked. */
  public enum Kind {
    FILE,
    FORMAT,
    POSITION,
    LINK,
    ENTRY,
    UNIT,
    SEQUENCE,
    EVIDENCE,
    ERASURE,
    MOVE,
    CHECKPOINT,
    HEAD,
    SNAPSHOT,
    TABLE
  }

  public static Finding of(Kind kind, String message) {
    return new Finding(kind, null, null, message);
  }

  public static Finding at(Kind kind, long position, String message) {
    return new Finding(kind, position, null, message);
  }

  /** The message, after the place. */
  public String describe() {
    return (line == null ? "" : "line " + line + ": ")
        + (position == null ? "" : "position " + position + ": ")
        + message;
  }
}
