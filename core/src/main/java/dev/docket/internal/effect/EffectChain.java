package dev.docket.internal.effect;

import dev.docket.port.Outcome;
import java.time.Duration;

/**
 * An effect's place in a chain of effects. A return can plan effects whose returns plan more, so
 * both the depth and the branching of a chain are limited.
 *
 * @param depth the effects in its chain, itself included
 * @param spread the product, along the chain, of how many effects that can return each step planned
 */
public record EffectChain(int depth, long spread) {
  public static final int MAX_DEPTH = 64;
  public static final int MAX_SPREAD = 10_000;

  /**
   * An effect that waits this long starts a chain of its own, so that a timer may recur for ever.
   */
  static final Duration PAUSE = Duration.ofSeconds(1);

  static final EffectChain FIRST = new EffectChain(1, 1);

  static final Outcome.Failure STOPPED =
      new Outcome.Failure(
          "CHAIN_STOPPED",
          "Effects and their returns may follow one another %s deep and %s wide without a pause."
              .formatted(MAX_DEPTH, MAX_SPREAD));

  EffectChain next(long branches) {
    return new EffectChain(depth + 1, spread * Math.max(1, branches));
  }

  boolean exceedsLimits() {
    return depth > MAX_DEPTH || spread > MAX_SPREAD;
  }
}
