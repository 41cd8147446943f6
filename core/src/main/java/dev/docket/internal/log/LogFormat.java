package dev.docket.internal.log;

import java.util.ServiceLoader;

/** The stored format. Data written by a release opens in every later one. */
public final class LogFormat {
  public static final int VERSION = 2;

  /** For the events and snapshots of all the {@link EventTypes} in META-INF/services. */
  public static final EventCodec CODEC =
      new EventCodec(ServiceLoader.load(EventTypes.class, LogFormat.class.getClassLoader()));

  private LogFormat() {}
}
