package dev.docket.internal.bus.spring;

import dev.docket.error.StartupException;
import dev.docket.subscription.LogToken;
import java.util.Set;
import org.axonframework.eventhandling.tokenstore.TokenStore;
import org.axonframework.eventhandling.tokenstore.jdbc.JdbcTokenStore;
import org.axonframework.eventhandling.tokenstore.jpa.JpaTokenStore;
import org.axonframework.serialization.Serializer;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.config.BeanPostProcessor;

/**
 * Stops an application whose token store could not read back a position in Docket's events. Axon
 * would log that at level INFO, and its processor would never start. The sources are lazy, so this
 * runs only where one is used, and before its processor has stored a token.
 */
public record TokenStoreCheck(BeanFactory beans) implements BeanPostProcessor {
  private static final Set<String> SOURCES =
      Set.of("docketEvents", "docketDomainEvents", "docketAndOwnEvents");

  @Override
  public Object postProcessAfterInitialization(Object bean, String name) {
    if (SOURCES.contains(name)) {
      TokenStore tokens = beans.getBeanProvider(TokenStore.class).getIfUnique();
      if (tokens instanceof JpaTokenStore jpa) {
        requireAllowed(jpa.serializer(), name);
      } else if (tokens instanceof JdbcTokenStore jdbc) {
        requireAllowed(jdbc.serializer(), name);
      }
    }
    return bean;
  }

  /** It only looks the class up, so the serializer reads nothing. */
  private static void requireAllowed(Serializer serializer, String source) {
    try {
      serializer.classForType(serializer.typeForClass(LogToken.class));
    } catch (RuntimeException forbidden) {
      throw new StartupException(
          """
          No processor can follow %s, since the token store's %s refuses %s. \
          Set axon.serializer.general=jackson3. If XStream has stored your data already, \
          call allowTypes(new Class<?>[] {LogToken.class}) on your XStream bean instead."""
              .formatted(source, serializer.getClass().getSimpleName(), LogToken.class.getName()),
          forbidden);
    }
  }
}
