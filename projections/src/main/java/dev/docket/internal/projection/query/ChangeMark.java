package dev.docket.internal.projection.query;

import dev.docket.internal.projection.query.ProjectionChangeTracker.TenantProjection;
import dev.docket.internal.projection.query.check.AuthorizedProjection;
import java.util.List;
import java.util.stream.Stream;

/**
 * A position in the log, with the tracker of changes around it. A deployment or a rewind replaces
 * the tracker, so marks from either side of one never count as unchanged.
 */
record ChangeMark(ProjectionChangeTracker tracker, long position) {
  /** Whether the projections are known to have the same rows at both marks. */
  boolean isUnchanged(List<AuthorizedProjection> sources, ChangeMark other) {
    return tracker.equals(other.tracker)
        && projections(sources)
            .allMatch(source -> tracker.isUnchangedBetween(source, position, other.position));
  }

  /** Whether what the tracker has read so far already rules out {@link #isUnchanged}. */
  boolean hasChangedSince(List<AuthorizedProjection> sources, ChangeMark other) {
    return projections(sources)
        .anyMatch(source -> tracker.hasChangedBetween(source, position, other.position));
  }

  private static Stream<TenantProjection> projections(List<AuthorizedProjection> sources) {
    return sources.stream().map(source -> new TenantProjection(source.tenant(), source.fullName()));
  }
}
