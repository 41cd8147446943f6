package dev.docket.internal.deployment;

import dev.docket.identity.Actor;
import dev.docket.internal.log.StoredAs;
import java.time.Instant;

/**
 * Records who submitted a program, and when.
 *
 * @param fromFile it came from the file that the server was started with
 */
@StoredAs("deployment.seed")
public record DeploymentSeed(Actor actor, Instant at, String revision, boolean fromFile) {}
