package dev.docket.outbox;

import static java.util.Objects.requireNonNullElse;

import dev.docket.effect.EffectState;
import dev.docket.effect.ReturnStatus;

/**
 * The effects that share an adapter and a target. Lanes are dispatched separately, so that one slow
 * receiver does not delay the others. The target is empty if the effects name none.
 */
public record Lane(String adapter, String target) {
  /**
   * Returns have a lane of their own, since they need only the writer and not their effects'
   * targets.
   */
  public static final Lane RETURNS = new Lane("", "");

  static Lane of(EffectState state) {
    return state.returnIs(ReturnStatus.PENDING)
        ? RETURNS
        : new Lane(state.plan().adapter(), requireNonNullElse(state.plan().target(), ""));
  }

  static Lane parse(String encoded) {
    int space = encoded.lastIndexOf(' ');
    return new Lane(encoded.substring(0, space), encoded.substring(space + 1));
  }

  String encode() {
    return adapter + " " + target;
  }
}
