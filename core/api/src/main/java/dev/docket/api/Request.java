package dev.docket.api;

import dev.docket.identity.Actor;

/**
 * A message to Docket whose answer is an {@code R}. It carries its actor, and one without is
 * refused.
 */
public interface Request<R> {
  Actor actor();
}
