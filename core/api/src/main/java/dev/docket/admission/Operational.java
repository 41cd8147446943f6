package dev.docket.admission;

import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What an operator has set on a run. Docket executes no node, so nothing is ever in flight. */
public record Operational(
    Map<String, String> labels,
    LogLevel logLevel,
    DispatchState dispatchState,
    @Nullable StopMode stopMode,
    int inFlight) {

  /** The settings that every run starts with. */
  public static final Operational FRESH =
      new Operational(Map.of(), LogLevel.INFO, DispatchState.ACTIVE, null, 0);

  /** How much an executor should log. */
  public enum LogLevel implements Spelled {
    TRACE,
    DEBUG,
    INFO,
    WARN,
    ERROR
  }

  /** Whether an executor may start work. */
  public enum DispatchState implements Spelled {
    ACTIVE,
    SUSPENDED,
    DRAINING,
    FORCE_STOPPING,
    STOPPED
  }

  /** Whether work in flight may end by itself. */
  public enum StopMode implements Spelled {
    DRAIN,
    FORCE
  }

  public Operational {
    labels = Collections.unmodifiableMap(new TreeMap<>(labels));
  }

  public Operational stopping(DispatchState state, StopMode mode) {
    return new Operational(labels, logLevel, state, mode, inFlight);
  }

  public Phase phase() {
    return dispatchState == DispatchState.STOPPED ? Phase.FINISHED : Phase.RUNNING;
  }
}
