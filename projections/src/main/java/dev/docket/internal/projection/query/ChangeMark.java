package dev.docket.internal.projection.query;

import dev.docket.internal.projection.query.ProjectionChangeTracker.TenantProjection;
import dev.docket.internal.projection.query.check.AuthorizedProjection;
import java.util.List;

/**
 * A position in the log, with a tracker that has read up to it. A deployment or a rewind replaces
 * the tracker, so marks from either side of one never count as unchanged.
 */
record ChangeMark(ProjectionChangeTracker tracker, long position) {
  /** Whether the projections have the same rows at both marks. */
  boolean isUnchanged(List<AuthorizedProjection> sources, ChangeMark other) {
    return tracker.equals(other.tracker)
        && sources.stream()
            .map(source -> new TenantProjection(source.tenant(), source.fullName()))
            .allMatch(source -> tracker.isUnchangedBetween(source, position, other.position));
  }
}
