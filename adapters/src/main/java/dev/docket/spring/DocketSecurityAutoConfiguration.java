package dev.docket.spring;

import dev.docket.internal.assembly.spring.AuthorityActorResolver;
import dev.docket.internal.web.http.ApplicationUsers;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Lazy;
import org.springframework.security.core.Authentication;

/** Lets the user whom Spring Security has authenticated be the actor. */
@AutoConfiguration
@ConditionalOnClass(Authentication.class)
@ConditionalOnBooleanProperty(name = "docket.enabled", matchIfMissing = true)
@EnableConfigurationProperties(DocketProperties.class)
public class DocketSecurityAutoConfiguration {

  /** Lazy, so that only an application which injects it needs {@code docket.tenant}. */
  @Bean
  @Lazy
  @ConditionalOnMissingBean
  ActorResolver docketActors(DocketProperties properties) {
    return AuthorityActorResolver.of(properties.tenant());
  }

  @Bean
  @ConditionalOnBooleanProperty("docket.http.spring-security")
  ApplicationUsers docketUsers(ActorResolver actors) {
    return actors::currentIfAny;
  }
}
