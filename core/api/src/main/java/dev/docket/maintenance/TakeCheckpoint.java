package dev.docket.maintenance;

import dev.docket.api.Query;
import dev.docket.identity.Actor;
import dev.docket.proof.Checkpoint;

/** Signs the log's head. */
public record TakeCheckpoint(Actor actor) implements Query<Checkpoint> {}
