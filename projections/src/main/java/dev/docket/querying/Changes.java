package dev.docket.querying;

import dev.docket.blueprint.InvalidationIndex;
import dev.docket.deployment.Program;
import dev.docket.format.Format;
import dev.docket.instance.InstanceEvent;
import dev.docket.instance.InstanceStream;
import dev.docket.log.LogEntry;
import dev.docket.log.StreamId;
import dev.docket.readmodel.Snapshot;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/**
 * Tracks the log position at which each tenant's projections last changed, within one epoch. It
 * reads the log itself, so it sees other nodes' writes as well.
 */
final class Changes {
  /** Past this many unread events, forgetting every answer is quicker than reading them. */
  private static final long MAX_GAP = 2_000;

  private static final int MAX_TRACKED = 20_000;
  private static final Set<String> INSTANCE_EVENTS = Format.CODEC.namesOf(InstanceEvent.TYPES);

  private final long epoch;
  private final Map<Subject, Long> changedAt = new HashMap<>();

  /** Changes are known for the positions after {@code floor}, up to {@code position}. */
  private long floor;

  private long position;

  /** One tenant's view of {@code module.entity.projection}. */
  record Subject(String tenant, String projection) {}

  Changes(Snapshot first) {
    epoch = first.catalog().epoch();
    floor = first.position();
    position = first.position();
  }

  long epoch() {
    return epoch;
  }

  /** Reads the log up to the snapshot's position. No lock is held meanwhile. */
  void follow(Snapshot snapshot) {
    long from = position();
    long upTo = snapshot.position();
    if (upTo - from > MAX_GAP) {
      restart(upTo);
    } else if (upTo > from) {
      InvalidationIndex index = InvalidationIndex.of(snapshot.program().blueprint());
      Map<Subject, Long> found = new HashMap<>();
      snapshot
          .log()
          .forEach(
              from, upTo, INSTANCE_EVENTS, entry -> note(entry, snapshot.program(), index, found));
      merge(found, upTo);
    }
  }

  /**
   * Whether a projection has the same rows at two positions. The tracker must have caught up to
   * both.
   */
  synchronized boolean isSame(Subject subject, long one, long other) {
    return one == other
        || Math.max(floor, changedAt.getOrDefault(subject, 0L)) <= Math.min(one, other);
  }

  private static void note(
      LogEntry entry, Program program, InvalidationIndex index, Map<Subject, Long> found) {
    InstanceStream stream = InstanceStream.of(StreamId.parse(entry.stream()));
    program.codec(stream.entityId()).stream()
        .flatMap(codec -> index.affectedBy(codec.entity().name()).stream())
        .forEach(
            projection -> found.put(new Subject(stream.tenant(), projection), entry.position()));
  }

  private synchronized long position() {
    return position;
  }

  private synchronized void merge(Map<Subject, Long> found, long upTo) {
    found.forEach((subject, at) -> changedAt.merge(subject, at, Math::max));
    position = Math.max(position, upTo);
    if (changedAt.size() > MAX_TRACKED) {
      restart(position);
    }
  }

  private synchronized void restart(long at) {
    position = Math.max(position, at);
    floor = position;
    changedAt.clear();
  }
}
