package dev.docket.internal.assembly.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.springframework.security.core.authority.AuthorityUtils.createAuthorityList;

import dev.docket.error.RefusedException;
import dev.docket.identity.Actor;
import dev.docket.spring.ActorResolver;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.springframework.security.authentication.AnonymousAuthenticationToken;
import org.springframework.security.authentication.TestingAuthenticationToken;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.context.SecurityContextHolder;

class ActorResolverTest {
  private final ActorResolver actors = AuthorityActorResolver.of("acme");

  @AfterEach
  void signOut() {
    SecurityContextHolder.clearContext();
  }

  @Test
  void theUsersNameAndAuthoritiesMakeTheActor() {
    signIn(
        new TestingAuthenticationToken(
            "ann", "", "ROLE_teller", "docket:auditor", "FACTOR_PASSWORD"));
    assertThat(actors.current()).isEqualTo(Actor.of("ann", "acme", "teller", "docket:auditor"));
  }

  @Test
  void noOneElseIsAnActor() {
    assertThat(actors.currentIfAny()).isEmpty();
    for (Authentication user :
        List.of(
            new AnonymousAuthenticationToken(
                "key", "anonymousUser", createAuthorityList("ROLE_ANONYMOUS")),
            new TestingAuthenticationToken("unchecked", "password"),
            new TestingAuthenticationToken("", "", "ROLE_teller"),
            new TestingAuthenticationToken("ann", "", "ROLE_docket:system"))) {
      signIn(user);
      assertThatThrownBy(actors::current)
          .isInstanceOfSatisfying(
              RefusedException.class,
              refused -> assertThat(refused.problem().status()).isEqualTo(401));
    }
  }

  private static void signIn(Authentication user) {
    SecurityContextHolder.getContext().setAuthentication(user);
  }
}
