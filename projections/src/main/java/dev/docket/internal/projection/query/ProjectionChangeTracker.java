package dev.docket.internal.projection.query;

import dev.docket.internal.action.instance.InstanceEvent;
import dev.docket.internal.action.instance.InstanceStream;
import dev.docket.internal.blueprint.model.InvalidationIndex;
import dev.docket.internal.deployment.Program;
import dev.docket.internal.log.ErasureEvent;
import dev.docket.internal.log.LogEntry;
import dev.docket.internal.log.LogFormat;
import dev.docket.internal.log.StoredAs;
import dev.docket.internal.log.StreamId;
import dev.docket.internal.projection.engine.ReadSnapshot;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Tracks the log position at which each tenant's projections last changed, within one epoch. It
 * reads the log itself, so it sees other nodes' writes as well.
 */
final class ProjectionChangeTracker {
  /** Past this many unread events, forgetting every answer is quicker than reading them. */
  private static final long MAX_GAP = 2_000;

  private static final int MAX_TRACKED = 20_000;
  private static final String ERASURE_STEP =
      ErasureEvent.Step.class.getAnnotation(StoredAs.class).value();
  private static final Set<String> CHANGES =
      Stream.concat(LogFormat.CODEC.namesOf(InstanceEvent.TYPES).stream(), Stream.of(ERASURE_STEP))
          .collect(Collectors.toUnmodifiableSet());

  private final long epoch;
  private final Map<TenantProjection, Long> changedAt = new HashMap<>();

  /** Changes are known for the positions after {@code floor}, up to {@code position}. */
  private long floor;

  private long position;

  /** One tenant's view of {@code module.entity.projection}. */
  record TenantProjection(String tenant, String projection) {}

  ProjectionChangeTracker(ReadSnapshot first) {
    epoch = first.catalog().epoch();
    floor = first.position();
    position = first.position();
  }

  long epoch() {
    return epoch;
  }

  /** Reads the log up to the snapshot's position. No lock is held meanwhile. */
  void catchUp(ReadSnapshot snapshot) {
    long from = position();
    long upTo = snapshot.position();
    if (upTo - from > MAX_GAP) {
      restart(upTo);
    } else if (upTo > from) {
      InvalidationIndex index = InvalidationIndex.of(snapshot.program().blueprint());
      Map<TenantProjection, Long> found = new HashMap<>();
      snapshot
          .log()
          .forEach(
              from, upTo, CHANGES, entry -> recordChange(entry, snapshot.program(), index, found));
      merge(found, upTo);
    }
  }

  /** Whether a projection has the same rows at two positions, as far as the tracker has read. */
  synchronized boolean isUnchangedBetween(TenantProjection projection, long one, long other) {
    return one == other
        || (Math.max(one, other) <= position && !hasChangedBetween(projection, one, other));
  }

  /** Whether a change that has been read, or passed over, may lie between two positions. */
  synchronized boolean hasChangedBetween(TenantProjection projection, long one, long other) {
    return one != other
        && Math.max(floor, changedAt.getOrDefault(projection, 0L)) > Math.min(one, other);
  }

  private void recordChange(
      LogEntry entry, Program program, InvalidationIndex index, Map<TenantProjection, Long> found) {
    if (entry.type().equals(ERASURE_STEP)) { // It clears values in any entity, past ones too.
      restart(entry.position());
      return;
    }
    InstanceStream stream = InstanceStream.of(StreamId.parse(entry.stream()));
    program.codec(stream.entityId()).stream()
        .flatMap(codec -> index.affectedBy(codec.entity().name()).stream())
        .forEach(
            projection ->
                found.put(new TenantProjection(stream.tenant(), projection), entry.position()));
  }

  private synchronized long position() {
    return position;
  }

  private synchronized void merge(Map<TenantProjection, Long> found, long upTo) {
    found.forEach((projection, at) -> changedAt.merge(projection, at, Math::max));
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
