package dev.docket.internal.token;

import dev.docket.error.ErrorCode;
import dev.docket.error.RefusedException;
import dev.docket.error.StartupException;
import dev.docket.identity.Actor;
import dev.docket.identity.Caller;
import dev.docket.identity.Roles;
import dev.docket.internal.request.NameRules;
import dev.docket.token.ClaimPointers;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Reads the caller from claims whose signature has been checked. */
final class ClaimsReader {
  /** An issuer's clock may run ahead of this node's. Expiry gets no such tolerance. */
  private static final Duration NOT_BEFORE_GRACE = Duration.ofSeconds(60);

  private static final long END_OF_YEAR_9999_SECONDS = 253_402_300_799L;

  private final ClaimPointers pointers;
  private final @Nullable String onlyTenant;

  ClaimsReader(ClaimPointers pointers, @Nullable String onlyTenant) {
    if (onlyTenant != null && !NameRules.isValid(onlyTenant, Actor.MAX_TENANT_LENGTH)) {
      throw new StartupException("docket.tenant " + NameRules.rule(Actor.MAX_TENANT_LENGTH) + ".");
    }
    this.pointers = pointers;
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
            name(claims, pointers.subject(), Actor.MAX_ID_LENGTH),
            tenant(claims),
            roles(claims),
            attrs(claims));
    if (actor.claimsSystem()) {
      throw refusal("claims " + Roles.SYSTEM + ", which no caller may be");
    }
    return new Caller(actor, expiresAt);
  }

  /** Those for whom the token is meant. */
  List<String> audiences(JsonNode claims) {
    // Keycloak's ID tokens name their client in the same claim as its access tokens do.
    if (pointers.audience().equals("/azp") && "ID".equals(claims.path("typ").stringValue(null))) {
      throw refusal("is an ID token. Send the access token");
    }
    JsonNode named = claims.at(pointers.audience());
    // An access token of Cognito's has no audience, and names the client that it was issued to.
    if (named.isMissingNode() && "access".equals(claims.path("token_use").stringValue(null))) {
      named = claims.path("client_id");
    }
    return (named.isArray() ? named.valueStream() : Stream.of(named))
        .filter(JsonNode::isString)
        .map(JsonNode::stringValue)
        .toList();
  }

  static RefusedException refusal(String predicate) {
    return ErrorCode.UNAUTHENTICATED.refusal("The token " + predicate + ".");
  }

  private String tenant(JsonNode claims) {
    if (claims.at(pointers.tenant()).isMissingNode()) {
      if (onlyTenant == null) {
        throw refusal(
            "needs the claim " + quoted(pointers.tenant()) + ", as docket.tenant is not set");
      }
      return onlyTenant;
    }
    String tenant = name(claims, pointers.tenant(), Actor.MAX_TENANT_LENGTH);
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

  private static String name(JsonNode claims, String pointer, int maxLength) {
    JsonNode name = claims.at(pointer);
    if (!name.isString() || !NameRules.isValid(name.stringValue(), maxLength)) {
      throw refusal("needs the claim " + quoted(pointer) + ", which " + NameRules.rule(maxLength));
    }
    return name.stringValue();
  }

  private List<String> roles(JsonNode claims) {
    JsonNode roles = claims.at(pointers.roles());
    if (roles.isMissingNode() || roles.isNull()) {
      return List.of();
    }
    if (roles.isString()) {
      return Arrays.stream(roles.stringValue().split(" ")).filter(role -> !role.isEmpty()).toList();
    }
    if (!roles.isArray() || !roles.valueStream().allMatch(JsonNode::isString)) {
      throw refusal(
          "has " + quoted(pointers.roles()) + " that is neither a list of strings nor a text");
    }
    return roles.valueStream().map(JsonNode::stringValue).toList();
  }

  private Map<String, String> attrs(JsonNode claims) {
    JsonNode given = claims.at(pointers.attrs());
    if (given.isMissingNode() || given.isNull()) {
      return Map.of();
    }
    if (!given.isObject() || given.valueStream().anyMatch(JsonNode::isContainer)) {
      throw refusal(
          "has "
              + quoted(pointers.attrs())
              + " that is not an object of strings, numbers and booleans");
    }
    return given
        .propertyStream()
        .filter(attr -> !attr.getValue().isNull())
        .collect(Collectors.toMap(Map.Entry::getKey, attr -> attr.getValue().asString()));
  }

  private static String quoted(String pointer) {
    return "'" + pointer.substring(1) + "'";
  }
}
