package dev.docket.maintenance;

import dev.docket.api.Query;
import dev.docket.identity.Actor;

/** How a job stands. Any node answers, whichever runs it. */
public record GetJob(Actor actor, String jobId) implements Query<Job> {}
