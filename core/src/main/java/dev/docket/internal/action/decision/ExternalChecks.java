package dev.docket.internal.action.decision;

import dev.docket.decision.PolicyQuestion;
import dev.docket.internal.blueprint.model.EffectDeclaration;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * The checks of a decision that adapters answer: bound policies, and whether an effect can be
 * delivered. On replay the seed supplies the answers. An adapter's fault is thrown, and is not a
 * refusal.
 */
public interface ExternalChecks {
  /**
   * For use without adapters: every bound policy refuses, and every effect counts as deliverable.
   */
  ExternalChecks NONE = of(question -> false, effect -> Optional.empty());

  static ExternalChecks of(
      Predicate<PolicyQuestion> policies, Function<EffectDeclaration, Optional<String>> obstacles) {
    return new ExternalChecks() {
      @Override
      public boolean permits(PolicyQuestion question) {
        return policies.test(question);
      }

      @Override
      public Optional<String> undeliverableReason(EffectDeclaration effect) {
        return obstacles.apply(effect);
      }
    };
  }

  /** Whether a bound policy lets the command go on. */
  boolean permits(PolicyQuestion question);

  /**
   * Why the effect cannot be delivered with the present configuration, such as a target that is not
   * set. Empty if it can be.
   */
  Optional<String> undeliverableReason(EffectDeclaration effect);
}
