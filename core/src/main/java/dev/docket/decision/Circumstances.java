package dev.docket.decision;

import dev.docket.expression.LanguageVersion;
import dev.docket.identity.Actor;
import java.time.Instant;
import java.util.function.Supplier;

/**
 * The inputs of a decision other than the program, the request and the state. The seed records all
 * of them.
 *
 * @param now the request's one instant, in whole microseconds
 * @param ids gives a new id for an instance or an effect
 * @param adapters answers for bound policies and effect targets
 * @param language the version of the language whose rules apply
 */
public record Circumstances(
    Actor actor, Instant now, Supplier<String> ids, Advice adapters, LanguageVersion language) {
  /** For a new decision, which uses the latest version of the language. */
  public Circumstances(Actor actor, Instant now, Supplier<String> ids, Advice adapters) {
    this(actor, now, ids, adapters, LanguageVersion.LATEST);
  }
}
