package dev.docket.outbox;

import static java.util.Objects.requireNonNullElse;

import dev.docket.effect.EffectState;
import dev.docket.effect.ReturnStatus;

/** Effects that share a receiver, and so its troubles. The target is empty where they name none. */
public record Lane(String adapter, String target) {
  /** Returns wait for nothing but the writer, whatever became of their effects' targets. */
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
