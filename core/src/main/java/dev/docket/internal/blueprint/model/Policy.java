package dev.docket.internal.blueprint.model;

import dev.docket.error.Problem;
import tools.jackson.databind.node.ObjectNode;

/** A module's policy, compiled for one action that names it. */
public sealed interface Policy {
  /** A policy written as an expression. */
  record Inline(Check check) implements Policy {}

  /** A policy that a registered adapter, {@code name@version}, answers. */
  record External(String token, String binding, ObjectNode with, Problem error) implements Policy {}
}
