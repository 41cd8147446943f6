package dev.docket.maintenance;

import dev.docket.api.AdminCommand;
import dev.docket.identity.Actor;

/**
 * Removes a tenant for good, with its history, documents and files. Once the answer has come, every
 * request of the tenant's is refused with {@code ACCESS_DENIED}, and the removal goes on whatever
 * becomes of its job. It is safe to repeat.
 */
public record StartRemoval(Actor actor, String tenant) implements AdminCommand<Job> {}
