package dev.docket.internal.projection.outbox;

import static java.util.Objects.requireNonNullElse;

import dev.docket.internal.effect.EffectState;
import dev.docket.internal.effect.ReturnStatus;

/**
 * The effects that share an adapter and a target. Lanes are dispatched separately, so that one slow
 * receiver does not delay the others. The target is empty if the effects name none.
 */
public record DeliveryLane(String adapter, String target) {
  /**
   * Returns have a lane of their own, since they need only the writer and not their effects'
   * targets.
   */
  public static final DeliveryLane RETURNS = new DeliveryLane("", "");

  static DeliveryLane of(EffectState state) {
    return state.returnIs(ReturnStatus.PENDING)
        ? RETURNS
        : new DeliveryLane(state.plan().adapter(), requireNonNullElse(state.plan().target(), ""));
  }

  static DeliveryLane parse(String encoded) {
    int space = encoded.lastIndexOf(' ');
    return new DeliveryLane(encoded.substring(0, space), encoded.substring(space + 1));
  }

  String encode() {
    return adapter + " " + target;
  }
}
