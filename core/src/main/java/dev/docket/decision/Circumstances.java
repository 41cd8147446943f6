package dev.docket.decision;

import dev.docket.identity.Actor;
import java.time.Instant;
import java.util.function.Supplier;

/**
 * All that a decision takes from outside, beside the program and the state. The seed keeps each
 * answer.
 *
 * @param now the request's one instant, in whole microseconds
 * @param ids gives a new id for an instance or an effect
 * @param adapters answers for bound policies and effect targets
 */
public record Circumstances(Actor actor, Instant now, Supplier<String> ids, Advice adapters) {}
