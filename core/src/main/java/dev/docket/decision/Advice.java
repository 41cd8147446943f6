package dev.docket.decision;

import dev.docket.blueprint.EffectDeclaration;
import java.util.Optional;

/**
 * What adapters say to a decision. Live, they are asked; on replay, the seed answers for them. A
 * fault is thrown.
 */
public interface Advice {
  /** Whether a bound policy lets the command go on. */
  boolean permits(PolicyQuestion question);

  /**
   * Why an effect could not be delivered as things are configured, such as a target that is not
   * set.
   */
  Optional<String> obstacle(EffectDeclaration effect);
}
