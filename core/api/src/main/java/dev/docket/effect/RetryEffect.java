package dev.docket.effect;

import dev.docket.api.AdminCommand;
import dev.docket.identity.Actor;

/**
 * Has a failed effect tried again, a waiting retry made now, or a refused return sent again. For
 * operators.
 */
public record RetryEffect(Actor actor, String effectId) implements AdminCommand<EffectSummary> {}
