package dev.docket.admission;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.docket.api.Query;
import dev.docket.identity.Actor;
import dev.docket.internal.request.ProtocolLimits;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A page of the events that {@link WatchRun} would deliver, with the same checks. */
public record ReadEvents(
    Actor actor, String cluster, @Nullable String runId, @Nullable String fromCursor, int limit)
    implements Query<ReadEvents.Page>, ClusterRequest<ReadEvents.Page> {

  /** There is more to read while the last event's cursor is not {@code atCursor}. */
  @JsonInclude(JsonInclude.Include.ALWAYS)
  public record Page(@Nullable String runId, @Nullable String atCursor, List<RunEvent> events) {}

  public ReadEvents {
    ProtocolLimits.requirePage(limit);
  }
}
