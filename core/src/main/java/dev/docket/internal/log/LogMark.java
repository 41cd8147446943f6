package dev.docket.internal.log;

import java.util.Arrays;
import java.util.HexFormat;

/**
 * A position together with its link. After a failover or a restore the same position can hold
 * another event, but never with the same link, which covers every earlier event.
 *
 * @param link the first eight bytes of the link at the position, in hexadecimal
 */
public record LogMark(long position, String link) {
  public static final LogMark ORIGIN = of(0, HashChain.origin());

  public static LogMark of(long position, byte[] link) {
    return new LogMark(position, HexFormat.of().formatHex(Arrays.copyOf(link, Long.BYTES)));
  }

  /**
   * Whether the log that ends at {@code head} contains this mark. The log is read only if it
   * extends past the mark.
   */
  public boolean isIn(LogReader log, LogMark head) {
    return position < head.position
        ? log.markAt(position).filter(this::equals).isPresent()
        : equals(head);
  }
}
