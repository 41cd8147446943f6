package dev.docket.runtime;

import dev.docket.error.StartupException;
import dev.docket.internal.json.Json;
import dev.docket.jdbc.Location;
import java.time.Clock;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.sql.DataSource;

/**
 * What a Docket is started with.
 *
 * @param queueLength commands that may wait for the writer before callers get {@code OVERLOADED}
 * @param cachedAggregates aggregates that the writer keeps in memory
 * @param connections wraps the database's connections
 * @param adapters the ports' implementations that differ from the built-in ones, each found by its
 *     type
 * @param logs the further logs, by name. The one at {@code location} is {@value #MAIN_LOG}
 */
public record DocketSettings(
    Location location,
    Clock clock,
    int queueLength,
    int cachedAggregates,
    UnaryOperator<DataSource> connections,
    List<Object> adapters,
    Map<String, Location> logs) {

  /** The name of the log that holds the directory of tenants. */
  public static final String MAIN_LOG = "main";

  /** Every such name can be part of an environment variable's. */
  private static final Pattern LOG_NAME = Pattern.compile("(?=.{1,32}$)[a-z0-9]+(-[a-z0-9]+)*");

  public DocketSettings {
    for (String name : logs.keySet()) {
      if (name.equals(MAIN_LOG)) {
        throw new StartupException(
            "A further log cannot be named main, which is the log of docket.db.");
      }
      if (!LOG_NAME.matcher(name).matches()) {
        throw new StartupException(
            "The name of the log %s must be 1 to 32 lower-case letters and digits, which single hyphens may divide."
                .formatted(Json.text(name)));
      }
    }
    logs = Collections.unmodifiableMap(new TreeMap<>(logs));
  }

  /** Settings with one log. */
  public DocketSettings(
      Location location,
      Clock clock,
      int queueLength,
      int cachedAggregates,
      UnaryOperator<DataSource> connections,
      List<Object> adapters) {
    this(location, clock, queueLength, cachedAggregates, connections, adapters, Map.of());
  }

  public static DocketSettings of(Location location) {
    return new DocketSettings(
        location, Clock.systemUTC(), 4_096, 20_000, UnaryOperator.identity(), List.of());
  }

  public DocketSettings withLocation(Location location) {
    return new DocketSettings(
        location, clock, queueLength, cachedAggregates, connections, adapters, logs);
  }

  /** Adds a further log. New tenants are spread over all logs. */
  public DocketSettings withLog(String name, Location location) {
    var more = new TreeMap<>(logs);
    more.put(name, location);
    return withLogs(more);
  }

  public DocketSettings withLogs(Map<String, Location> logs) {
    return new DocketSettings(
        location, clock, queueLength, cachedAggregates, connections, adapters, logs);
  }

  public DocketSettings withClock(Clock clock) {
    return new DocketSettings(
        location, clock, queueLength, cachedAggregates, connections, adapters, logs);
  }

  public DocketSettings withQueueLength(int queueLength) {
    return new DocketSettings(
        location, clock, queueLength, cachedAggregates, connections, adapters, logs);
  }

  public DocketSettings withCachedAggregates(int cachedAggregates) {
    return new DocketSettings(
        location, clock, queueLength, cachedAggregates, connections, adapters, logs);
  }

  public DocketSettings withConnections(UnaryOperator<DataSource> connections) {
    return new DocketSettings(
        location, clock, queueLength, cachedAggregates, connections, adapters, logs);
  }

  /** Adds a port's implementation, such as a worker registry or a policy. */
  public DocketSettings with(Object adapter) {
    return new DocketSettings(
        location,
        clock,
        queueLength,
        cachedAggregates,
        connections,
        Stream.concat(adapters.stream(), Stream.of(adapter)).toList(),
        logs);
  }

  public DocketSettings withAll(List<Object> more) {
    DocketSettings settings = this;
    for (Object adapter : more) {
      settings = settings.with(adapter);
    }
    return settings;
  }

  public <T> List<T> adapters(Class<T> port) {
    return adapters.stream().filter(port::isInstance).map(port::cast).toList();
  }

  /** The first implementation of a port, for one that takes only one. */
  public <T> Optional<T> adapter(Class<T> port) {
    return adapters(port).stream().findFirst();
  }
}
