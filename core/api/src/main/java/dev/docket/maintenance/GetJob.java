package dev.docket.maintenance;

import dev.docket.api.Query;
import dev.docket.identity.Actor;

/** Asks for a job's state. Any node answers, whichever one runs the job. */
public record GetJob(Actor actor, String jobId) implements Query<Job> {}
