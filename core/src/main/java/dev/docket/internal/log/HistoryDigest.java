package dev.docket.internal.log;

import java.util.HexFormat;

/**
 * A count and a hash chain of one tenant's events. It is the same in every log that holds them, and
 * no redaction changes it.
 */
public record HistoryDigest(long events, String link) {

  public static final HistoryDigest EMPTY =
      new HistoryDigest(0, HexFormat.of().formatHex(HashChain.origin()));

  /** With one more event, given as it was first appended or as a copy. */
  public HistoryDigest after(LogEntry entry) {
    LogEntry copy = entry.isCopy() ? entry : entry.copied(0);
    byte[] next = HashChain.link(HexFormat.of().parseHex(link), copy.original());
    return new HistoryDigest(events + 1, HexFormat.of().formatHex(next));
  }
}
