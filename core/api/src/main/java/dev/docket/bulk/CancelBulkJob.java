package dev.docket.bulk;

import dev.docket.api.Command;
import dev.docket.identity.Actor;

/** Stops a job before its next instance. For the caller that started it, and operators. */
public record CancelBulkJob(Actor actor, String jobId) implements Command<BulkJob> {}
