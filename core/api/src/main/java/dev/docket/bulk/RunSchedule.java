package dev.docket.bulk;

import dev.docket.api.AdminCommand;
import dev.docket.identity.Actor;
import org.jspecify.annotations.Nullable;

/** Runs a schedule now, in the caller's tenant. Its firings stay as they are. For operators. */
public record RunSchedule(Actor actor, String name, @Nullable String idempotencyKey)
    implements AdminCommand<BulkJob> {}
