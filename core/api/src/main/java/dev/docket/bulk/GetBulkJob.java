package dev.docket.bulk;

import dev.docket.api.Query;
import dev.docket.identity.Actor;

/** A job's progress. For the caller that started it, operators and auditors. */
public record GetBulkJob(Actor actor, String jobId) implements Query<BulkJob> {}
