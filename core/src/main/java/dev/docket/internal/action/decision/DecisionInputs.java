package dev.docket.internal.action.decision;

import dev.docket.identity.Actor;
import dev.docket.internal.blueprint.expression.LanguageVersion;
import java.time.Instant;
import java.util.function.Supplier;

/**
 * The inputs of a decision other than the program, the request and the state. The seed records all
 * of them.
 *
 * @param now the request's one instant, in whole microseconds
 * @param ids gives a new id for an instance or an effect
 * @param externalChecks answers for bound policies and effect targets
 * @param language the version of the language whose rules apply
 * @param sentByEffect whether the request is an effect's {@code send} or return
 */
public record DecisionInputs(
    Actor actor,
    Instant now,
    Supplier<String> ids,
    ExternalChecks externalChecks,
    LanguageVersion language,
    boolean sentByEffect) {
  /** For a request that no effect sent. */
  public DecisionInputs(
      Actor actor,
      Instant now,
      Supplier<String> ids,
      ExternalChecks externalChecks,
      LanguageVersion language) {
    this(actor, now, ids, externalChecks, language, false);
  }

  /** For a new decision, which uses the latest version of the language. */
  public DecisionInputs(
      Actor actor, Instant now, Supplier<String> ids, ExternalChecks externalChecks) {
    this(actor, now, ids, externalChecks, LanguageVersion.LATEST);
  }
}
