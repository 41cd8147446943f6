package dev.docket.effect;

import dev.docket.api.AdminCommand;
import dev.docket.identity.Actor;

/**
 * Stops an effect and its return for good. An attempt under way is not called back. For operators.
 */
public record CancelEffect(Actor actor, String effectId) implements AdminCommand<EffectSummary> {}
