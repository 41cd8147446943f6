package dev.docket.maintenance;

import dev.docket.api.AdminCommand;
import dev.docket.identity.Actor;

/**
 * Moves a tenant to the log of a name. The job is done once that log holds the tenant, and no other
 * has any of it. A tenant that has no log yet is placed on that one.
 */
public record StartMove(Actor actor, String tenant, String to) implements AdminCommand<Job> {}
