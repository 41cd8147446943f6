package dev.docket.bulk;

import dev.docket.api.Command;
import dev.docket.identity.Actor;

/**
 * Starts a job under the caller's own rights. It answers once the job is durable, not once it is
 * done.
 */
public record StartBulkJob(Actor actor, BulkRequest request) implements Command<BulkJob> {}
