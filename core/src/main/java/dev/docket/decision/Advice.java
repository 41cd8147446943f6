package dev.docket.decision;

import dev.docket.blueprint.EffectDeclaration;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * What adapters say to a decision. Live, they are asked; on replay, the seed answers for them. A
 * fault is thrown.
 */
public interface Advice {
  /** With no adapters: no bound policy permits, and no effect is hindered. */
  Advice NONE = of(question -> false, effect -> Optional.empty());

  static Advice of(
      Predicate<PolicyQuestion> policies, Function<EffectDeclaration, Optional<String>> obstacles) {
    return new Advice() {
      @Override
      public boolean permits(PolicyQuestion question) {
        return policies.test(question);
      }

      @Override
      public Optional<String> obstacle(EffectDeclaration effect) {
        return obstacles.apply(effect);
      }
    };
  }

  /** Whether a bound policy lets the command go on. */
  boolean permits(PolicyQuestion question);

  /**
   * Why an effect could not be delivered as things are configured, such as a target that is not
   * set.
   */
  Optional<String> obstacle(EffectDeclaration effect);
}
