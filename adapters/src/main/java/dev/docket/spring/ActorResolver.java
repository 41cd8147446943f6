package dev.docket.spring;

import dev.docket.error.ErrorCode;
import dev.docket.identity.Actor;
import dev.docket.identity.Roles;
import java.util.Optional;
import org.springframework.security.authentication.AuthenticationTrustResolverImpl;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.context.SecurityContextHolder;

/**
 * Makes an actor of the user whom Spring Security has authenticated. The default bean takes the
 * user's name and authorities, and {@code docket.tenant}. Define your own to decide otherwise.
 */
@FunctionalInterface
public interface ActorResolver {
  /** The user is authenticated, and not anonymous. */
  Actor actorOf(Authentication user);

  /** The actor of this thread's user. Refuses with {@code UNAUTHENTICATED} if there is none. */
  default Actor current() {
    return currentIfAny()
        .orElseThrow(() -> ErrorCode.UNAUTHENTICATED.refusal("No user is signed in."));
  }

  default Optional<Actor> currentIfAny() {
    Authentication user = SecurityContextHolder.getContext().getAuthentication();
    if (user == null || !new AuthenticationTrustResolverImpl().isAuthenticated(user)) {
      return Optional.empty();
    }
    Actor actor = actorOf(user);
    if (actor.claimsSystem()) {
      throw ErrorCode.UNAUTHENTICATED.refusal("No user may be " + Roles.SYSTEM + ".");
    }
    return Optional.of(actor);
  }
}
