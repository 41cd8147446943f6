package dev.docket.bulk;

import dev.docket.action.ActionRequest.Lineage;
import dev.docket.identity.Actor;
import org.jspecify.annotations.Nullable;

/**
 * Starts a job under the caller's own rights. It answers once the job is durable, not once it is
 * done.
 */
public record StartBulkJob(Actor actor, BulkRequest request, @Nullable String traceparent)
    implements JobStart {
  public StartBulkJob {
    traceparent = new Lineage(null, null, traceparent).traceparent();
  }

  public StartBulkJob(Actor actor, BulkRequest request) {
    this(actor, request, null);
  }

  @Override
  public StartBulkJob withTraceparent(@Nullable String traceparent) {
    return new StartBulkJob(actor, request, traceparent);
  }
}
