package dev.docket.log;

import java.util.Arrays;
import java.util.HexFormat;

/**
 * A place in one history of the log. A failover or a restore can give a position to another event,
 * but not its link, which covers all that came before.
 *
 * @param link the first eight bytes of the link at the position, in hexadecimal
 */
public record LogMark(long position, String link) {
  public static final LogMark ORIGIN = of(0, Chain.origin());

  public static LogMark of(long position, byte[] link) {
    return new LogMark(position, HexFormat.of().formatHex(Arrays.copyOf(link, Long.BYTES)));
  }

  /** Whether a log that ends at {@code head} holds this. It reads only if the log has gone on. */
  public boolean isIn(LogReader log, LogMark head) {
    return position < head.position
        ? log.markAt(position).filter(this::equals).isPresent()
        : equals(head);
  }
}
