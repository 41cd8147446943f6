package dev.docket.action;

import dev.docket.api.Query;
import dev.docket.explanation.Plan;
import dev.docket.identity.Actor;

/**
 * Whether a request would commit now, with all that execution checks, its idempotency key included.
 * Nothing is written.
 */
public record PreflightActions(Actor actor, ActionRequest request) implements Query<Plan> {}
