package dev.docket.client;

import dev.docket.error.StartupException;
import dev.docket.identity.Actor;
import dev.docket.identity.Roles;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/** The {@code docket.client.*} settings. */
@ConfigurationProperties("docket.client")
record DocketClientProperties(
    URI url,
    @Nullable String token,
    @Nullable String secret,
    @DefaultValue("30s") Duration deadline,
    @DefaultValue Events events) {

  /** Who reads domain events. */
  record Events(
      @Nullable String tenant,
      @DefaultValue("subscriber") String actor,
      @DefaultValue(Roles.SUBSCRIBER) List<String> roles) {
    Actor subscriber() {
      if (tenant == null) {
        throw new StartupException("Set docket.client.events.tenant to follow Docket's events.");
      }
      return new Actor(actor, tenant, roles, Map.of());
    }
  }

  TokenSupplier tokens() {
    if (secret != null && token == null) {
      return TokenSupplier.signingWith(secret);
    }
    if (token != null && secret == null) {
      String only = token;
      return actor -> only;
    }
    throw new StartupException(
        "Set one of docket.client.token and docket.client.secret, or define a TokenSupplier bean.");
  }

  @Override
  public String toString() {
    return "docket.client.url=" + url;
  }
}
