package dev.docket.internal.projection.engine;

import dev.docket.internal.log.LogEntry;
import dev.docket.internal.log.LogFormat;
import dev.docket.internal.log.LogReader;
import dev.docket.internal.log.LoggedEvent;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Several projectors that act as one. Each is given only the events that it was added for. */
public final class ProjectorSet implements Projector {
  private final List<Projector> all = new ArrayList<>();
  private final Map<Class<?>, List<Projector>> byEvent = new HashMap<>();

  public void add(Set<Class<?>> events, Projector projector) {
    all.add(projector);
    events.forEach(
        event -> byEvent.computeIfAbsent(event, key -> new ArrayList<>()).add(projector));
  }

  @Override
  public void apply(LoggedEvent event) {
    projectorsOf(event).forEach(projector -> projector.apply(event));
  }

  @Override
  public void applyToCache(LoggedEvent event) {
    projectorsOf(event).forEach(projector -> projector.applyToCache(event));
  }

  @Override
  public boolean ignores(LogEntry entry) {
    return all.stream().allMatch(projector -> projector.ignores(entry));
  }

  @Override
  public void flush() {
    all.forEach(Projector::flush);
  }

  @Override
  public boolean needsFlush() {
    return all.stream().anyMatch(Projector::needsFlush);
  }

  @Override
  public void readAhead(List<LogEntry> entries) {
    all.forEach(projector -> projector.readAhead(entries));
  }

  @Override
  public long longRowBytes() {
    long bytes = 0;
    for (Projector projector : all) {
      bytes += projector.longRowBytes();
    }
    return bytes;
  }

  ProjectionPass over(LogReader log) {
    return new ProjectionPass(log, LogFormat.CODEC.namesOf(byEvent.keySet()), this, this::apply);
  }

  private List<Projector> projectorsOf(LoggedEvent event) {
    return byEvent.getOrDefault(event.payload().getClass(), List.of());
  }
}
