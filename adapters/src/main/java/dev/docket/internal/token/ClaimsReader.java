package dev.docket.internal.token;

import dev.docket.error.ErrorCode;
import dev.docket.error.RefusedException;
import dev.docket.error.StartupException;
import dev.docket.identity.Actor;
import dev.docket.identity.Caller;
import dev.docket.identity.Roles;
import dev.docket.internal.support.NameRules;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Reads the caller from claims whose signature has been checked. */
final class ClaimsReader {
  /** An issuer's clock may run ahead of this node's. Expiry gets no such tolerance. */
  private static final Duration NOT_BEFORE_GRACE = Duration.ofSeconds(60);

  private static final long END_OF_YEAR_9999_SECONDS = 253_402_300_799L;

  private final @Nullable String onlyTenant;

  ClaimsReader(@Nullable String onlyTenant) {
    if (onlyTenant != null && !NameRules.isValid(onlyTenant, Actor.MAX_TENANT_LENGTH)) {
      throw new StartupException("docket.tenant " + NameRules.rule(Actor.MAX_TENANT_LENGTH) + ".");
    }
    this.onlyTenant = onlyTenant;
  }

  Caller caller(JsonNode claims) {
    Instant now = Instant.now();
    Instant expiresAt = instant(claims, "exp");
    if (!now.isBefore(expiresAt)) {
      throw refusal("has expired");
    }
    if (claims.has("nbf") && now.plus(NOT_BEFORE_GRACE).isBefore(instant(claims, "nbf"))) {
      throw refusal("is not valid yet");
    }
    var actor =
        new Actor(
            name(claims, "sub", Actor.MAX_ID_LENGTH), tenant(claims), roles(claims), attrs(claims));
    if (actor.claimsSystem()) {
      throw refusal("claims " + Roles.SYSTEM + ", which no caller may be");
    }
    return new Caller(actor, expiresAt);
  }

  static RefusedException refusal(String predicate) {
    return ErrorCode.UNAUTHENTICATED.refusal("The token " + predicate + ".");
  }

  private String tenant(JsonNode claims) {
    if (onlyTenant != null && !claims.has("tenant")) {
      return onlyTenant;
    }
    String tenant = name(claims, "tenant", Actor.MAX_TENANT_LENGTH);
    if (onlyTenant != null && !onlyTenant.equals(tenant)) {
      throw refusal("names a tenant that this server does not serve");
    }
    return tenant;
  }

  private static Instant instant(JsonNode claims, String claim) {
    JsonNode seconds = claims.path(claim);
    if (!seconds.isNumber()
        || Math.abs(seconds.numberValue().doubleValue()) > END_OF_YEAR_9999_SECONDS) {
      throw refusal("needs the claim '" + claim + "', in seconds since 1970");
    }
    return Instant.ofEpochSecond((long) seconds.numberValue().doubleValue());
  }

  private static String name(JsonNode claims, String claim, int maxLength) {
    JsonNode name = claims.path(claim);
    if (!name.isString() || !NameRules.isValid(name.stringValue(), maxLength)) {
      throw refusal("needs the claim '" + claim + "', which " + NameRules.rule(maxLength));
    }
    return name.stringValue();
  }

  private static List<String> roles(JsonNode claims) {
    JsonNode roles = claims.path("roles");
    if (!roles.isArray() || !roles.valueStream().allMatch(JsonNode::isString)) {
      throw refusal("needs the claim 'roles', a list of strings");
    }
    return roles.valueStream().map(JsonNode::stringValue).toList();
  }

  private static Map<String, String> attrs(JsonNode claims) {
    if (!claims.hasNonNull("attrs")) {
      return Map.of();
    }
    JsonNode given = claims.path("attrs");
    if (!given.isObject() || given.valueStream().anyMatch(JsonNode::isContainer)) {
      throw refusal("has 'attrs' that is not an object of strings, numbers and booleans");
    }
    return given
        .propertyStream()
        .filter(attr -> !attr.getValue().isNull())
        .collect(Collectors.toMap(Map.Entry::getKey, attr -> attr.getValue().asString()));
  }
}
