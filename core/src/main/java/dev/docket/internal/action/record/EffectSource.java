package dev.docket.internal.action.record;

import dev.docket.identity.Actor;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The {@code source} of the requests that an effect sends. */
public final class EffectSource {
  private static final String PREFIX = "effect:";

  private EffectSource() {}

  public static String of(String effectId) {
    return PREFIX + effectId;
  }

  /** The effect that sent a request, if one did. A caller chooses its own source. */
  public static Optional<String> effectId(Actor actor, @Nullable String source) {
    return actor.claimsSystem() && source != null && source.startsWith(PREFIX)
        ? Optional.of(source.substring(PREFIX.length()))
        : Optional.empty();
  }
}
