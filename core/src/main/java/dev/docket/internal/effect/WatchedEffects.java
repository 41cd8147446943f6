package dev.docket.internal.effect;

import dev.docket.internal.action.instance.InstanceStream;
import java.util.List;

/**
 * The effects whose {@code while} must still be evaluated, as of the writer's current batch. It may
 * include some that have just ended.
 */
public interface WatchedEffects {
  /** An effect, and where its {@code while} is declared. */
  record WatchedEffect(String effectId, EffectReference declaration) {}

  /** Answered from memory, so that a program without {@code while} pays nothing. */
  boolean any();

  List<WatchedEffect> on(InstanceStream instance);
}
