package dev.docket.internal.log.writer;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.axonframework.eventhandling.DomainEventMessage;
import org.axonframework.eventhandling.EventMessage;
import org.axonframework.eventhandling.GenericDomainEventMessage;
import org.axonframework.eventsourcing.EventSourcedAggregate;
import org.axonframework.eventsourcing.SnapshotTrigger;

/**
 * Chooses the aggregates that get a snapshot when the batch ends. Each is taken from the aggregate
 * in memory, where Axon's snapshotter would load it again.
 *
 * <p>Loading reads a block for each event that the snapshot lacks. So an aggregate that {@linkplain
 * Snapshottable#prefersFreshSnapshot prefers it} also gets one as it leaves the cache, and some
 * time after each change. That bounds what losing the whole cache can cost, however long the
 * streams are.
 */
final class DueSnapshots {
  private static final int EVENTS_PER_SNAPSHOT = 100;

  /** A load that applies this many events is not left to happen again. */
  private static final int SLOW_LOAD_EVENTS = 8;

  /** How many saves, of any aggregate, a change waits for its snapshot. */
  static final int MAX_AGE = 30_000;

  /** Changes this close in age get their snapshots together. */
  private static final int AGE_SPREAD = 3_000;

  private final Map<String, EventSourcedAggregate<? extends Snapshottable>> due = new HashMap<>();

  /** By stream, the oldest first. */
  private final Map<String, Changed> changed = new LinkedHashMap<>();

  private long saves;

  private record Changed(EventSourcedAggregate<? extends Snapshottable> aggregate, long since) {}

  /** Counts the events, loaded or new, that an aggregate's last snapshot lacks. */
  static final class EventCounter implements SnapshotTrigger {
    private int events;
    private int loaded;

    /** Whether it has waited for a snapshot since its last one. */
    private boolean aging;

    @Override
    public void eventHandled(EventMessage<?> event) {
      events++;
    }

    @Override
    public void initializationFinished() {
      loaded = events;
    }
  }

  void onSave(EventSourcedAggregate<? extends Snapshottable> aggregate) {
    saves++;
    if (!(aggregate.getSnapshotTrigger() instanceof EventCounter counter) || counter.events == 0) {
      return;
    }
    if (counter.events >= EVENTS_PER_SNAPSHOT) {
      due.put(aggregate.identifierAsString(), aggregate);
    } else if (!counter.aging && aggregate.getAggregateRoot().prefersFreshSnapshot()) {
      if (counter.loaded >= SLOW_LOAD_EVENTS) {
        due.put(aggregate.identifierAsString(), aggregate);
      } else {
        changed.put(aggregate.identifierAsString(), new Changed(aggregate, saves));
        counter.aging = true;
      }
    }
  }

  void onEviction(String stream) {
    Changed left = changed.remove(stream);
    if (left != null) {
      due.put(stream, left.aggregate());
    }
  }

  List<DomainEventMessage<?>> take() {
    addAged();
    List<DomainEventMessage<?>> snapshots = new ArrayList<>(due.size());
    due.forEach(
        (stream, aggregate) -> {
          var counter = (EventCounter) aggregate.getSnapshotTrigger();
          counter.events = 0;
          counter.loaded = 0;
          counter.aging = false;
          changed.computeIfPresent(
              stream, (same, change) -> change.aggregate() == aggregate ? null : change);
          snapshots.add(
              new GenericDomainEventMessage<>(
                  aggregate.type(),
                  stream,
                  aggregate.version(),
                  aggregate.getAggregateRoot().snapshot()));
        });
    due.clear();
    return snapshots;
  }

  void remove(String stream) {
    due.remove(stream);
    changed.remove(stream);
  }

  void clear() {
    due.clear();
    changed.clear();
  }

  private void addAged() {
    long minAge = MAX_AGE;
    for (var change : changed.entrySet()) {
      if (saves - change.getValue().since() < minAge) {
        return;
      }
      due.put(change.getKey(), change.getValue().aggregate());
      minAge = MAX_AGE - AGE_SPREAD;
    }
  }
}
