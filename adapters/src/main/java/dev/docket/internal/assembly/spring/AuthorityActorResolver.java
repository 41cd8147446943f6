package dev.docket.internal.assembly.spring;

import dev.docket.error.ErrorCode;
import dev.docket.error.StartupException;
import dev.docket.identity.Actor;
import dev.docket.internal.request.NameRules;
import dev.docket.spring.ActorResolver;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.GrantedAuthority;

/** The id is the user's name, and the roles are the authorities without {@code ROLE_}. */
public record AuthorityActorResolver(String tenant) implements ActorResolver {

  /** There is no default tenant, since it would merge those of an application that has several. */
  public static ActorResolver of(@Nullable String tenant) {
    if (tenant == null) {
      throw new StartupException(
          "Spring Security's users have no tenant. Set docket.tenant, or define an ActorResolver bean.");
    }
    return new AuthorityActorResolver(tenant);
  }

  @Override
  public Actor actorOf(Authentication user) {
    if (!NameRules.isValid(user.getName(), Actor.MAX_ID_LENGTH)) {
      throw ErrorCode.UNAUTHENTICATED.refusal(
          "The user's name " + NameRules.rule(Actor.MAX_ID_LENGTH) + ".");
    }
    List<String> roles =
        user.getAuthorities().stream()
            .map(GrantedAuthority::getAuthority)
            .filter(Objects::nonNull)
            .filter(authority -> !authority.startsWith("FACTOR_")) // How the user signed in.
            .map(authority -> authority.replaceFirst("^ROLE_", ""))
            .toList();
    return new Actor(user.getName(), tenant, roles, Map.of());
  }
}
