package dev.docket.action;

import dev.docket.api.Query;
import dev.docket.explanation.Plan;
import dev.docket.identity.Actor;

/** What a request would do now. Nothing is written. */
public record PlanActions(Actor actor, ActionRequest request) implements Query<Plan> {}
