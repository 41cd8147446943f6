package dev.docket.bulk;

import dev.docket.action.ActionRequest.Lineage;
import dev.docket.api.AdminCommand;
import dev.docket.identity.Actor;
import org.jspecify.annotations.Nullable;

/** Runs a schedule now, in the caller's tenant. Its firings stay as they are. For operators. */
public record RunSchedule(
    Actor actor, String name, @Nullable String idempotencyKey, @Nullable String traceparent)
    implements AdminCommand<BulkJob>, JobStart {
  public RunSchedule {
    traceparent = new Lineage(null, null, traceparent).traceparent();
  }

  public RunSchedule(Actor actor, String name, @Nullable String idempotencyKey) {
    this(actor, name, idempotencyKey, null);
  }

  @Override
  public RunSchedule withTraceparent(@Nullable String traceparent) {
    return new RunSchedule(actor, name, idempotencyKey, traceparent);
  }
}
