package dev.docket.typed;

import dev.docket.value.Values;

/** A payload, an output, an event or a row with the types that its program gives it. */
public interface TypedValues {
  /** Its members as they are on the wire, under the program's names. */
  Values toValues();
}
