package dev.docket.internal.action.explanation;

import dev.docket.identity.Actor;
import dev.docket.identity.Roles;

/** Who an explanation or a plan is for. */
public enum Viewer {
  /** Sees every value. */
  AUDITOR,
  /** Sees which checks ran, the names of things, and the values that they sent or received. */
  REQUESTER;

  public static Viewer of(Actor actor) {
    return actor.has(Roles.AUDITOR) ? AUDITOR : REQUESTER;
  }
}
