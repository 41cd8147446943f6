package dev.docket.effect;

import dev.docket.identity.Actor;
import dev.docket.api.Command;

/** Stops an effect and its return for good. An attempt under way is not called back. For operators. */
public record CancelEffect(Actor actor, String effectId) implements Command<EffectSummary> {}
