package dev.docket.internal.web.http;

import dev.docket.identity.Actor;
import java.util.Optional;

/** The users whom the embedding application has authenticated before a request reaches Docket. */
public interface ApplicationUsers {
  ApplicationUsers NONE = Optional::empty;

  /** The actor of the request that this thread serves. */
  Optional<Actor> current();
}
