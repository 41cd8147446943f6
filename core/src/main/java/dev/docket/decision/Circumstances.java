package dev.docket.decision;

import dev.docket.expression.LanguageVersion;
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
 * @param language whose rules decide
 */
public record Circumstances(
    Actor actor, Instant now, Supplier<String> ids, Advice adapters, LanguageVersion language) {
  /** For a new decision. */
  public Circumstances(Actor actor, Instant now, Supplier<String> ids, Advice adapters) {
    this(actor, now, ids, adapters, LanguageVersion.LATEST);
  }
}
