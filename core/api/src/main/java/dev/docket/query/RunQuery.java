package dev.docket.query;

import dev.docket.api.Query;
import dev.docket.identity.Actor;

/**
 * Reads a projection. The answer holds every commit that was acknowledged before it began. As a
 * subscription query, its updates are the answers of {@link WatchQuery}.
 */
public record RunQuery(Actor actor, QueryRequest request) implements Query<QueryRecord> {}
