package dev.docket.internal.effect;

/** Names the declaration of an effect: {@code name} in an action of one generation's program. */
public record EffectReference(long generation, String action, String name) {
  public static EffectReference of(EffectEvent.Planned plan) {
    return new EffectReference(plan.generation(), plan.action(), plan.name());
  }
}
