package dev.docket.internal.log;

import dev.docket.error.ErrorCode;
import java.util.ServiceLoader;

/**
 * The stored format. Data written by a release opens in every later one. Each log has a format in
 * force, and a Docket stores nothing newer there, so that older nodes can serve beside it.
 */
public final class LogFormat {
  /** The newest format that this Docket reads and writes. */
  public static final int VERSION = 2;

  /** The oldest that it writes. Starting on an older log raises that to this format at once. */
  public static final int OLDEST_WRITTEN = 2;

  /** For the events and snapshots of all the {@link EventTypes} in META-INF/services. */
  public static final EventCodec CODEC =
      new EventCodec(ServiceLoader.load(EventTypes.class, LogFormat.class.getClassLoader()));

  private LogFormat() {}

  public static int inForce(LogReader log) {
    return log.entries(FormatRaised.STREAM.encode(), 0)
        .mapToInt(entry -> ((FormatRaised) CODEC.decode(entry).payload()).format())
        .reduce(OLDEST_WRITTEN, Math::max);
  }

  /**
   * Refuses what older nodes could not read, until the format in force is the one that it needs.
   */
  public static void require(int needed, int inForce, String what) {
    if (inForce < needed) {
      throw ErrorCode.VERSION_CONFLICT.refusal(
          "%s needs format %d, and the log is in format %d. Once all nodes run this release, run docket upgrade."
              .formatted(what, needed, inForce));
    }
  }
}
