package dev.docket.runtime;

import dev.docket.jdbc.Location;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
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
 */
public record DocketSettings(
    Location location,
    Clock clock,
    int queueLength,
    int cachedAggregates,
    UnaryOperator<DataSource> connections,
    List<Object> adapters) {

  public static DocketSettings of(Location location) {
    return new DocketSettings(
        location, Clock.systemUTC(), 4_096, 20_000, UnaryOperator.identity(), List.of());
  }

  public DocketSettings withClock(Clock clock) {
    return new DocketSettings(
        location, clock, queueLength, cachedAggregates, connections, adapters);
  }

  public DocketSettings withQueueLength(int queueLength) {
    return new DocketSettings(
        location, clock, queueLength, cachedAggregates, connections, adapters);
  }

  public DocketSettings withCachedAggregates(int cachedAggregates) {
    return new DocketSettings(
        location, clock, queueLength, cachedAggregates, connections, adapters);
  }

  public DocketSettings withConnections(UnaryOperator<DataSource> connections) {
    return new DocketSettings(
        location, clock, queueLength, cachedAggregates, connections, adapters);
  }

  /** Adds a port's implementation, such as a worker registry or a policy. */
  public DocketSettings with(Object adapter) {
    return new DocketSettings(
        location,
        clock,
        queueLength,
        cachedAggregates,
        connections,
        Stream.concat(adapters.stream(), Stream.of(adapter)).toList());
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
