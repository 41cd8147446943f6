package dev.docket.identity;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.docket.error.ErrorCode;
import dev.docket.internal.request.NameRules;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A verified caller. Whoever builds one vouches for it: an identity adapter, or the application
 * that embeds Docket. The tenant scopes everything that the actor can see.
 */
public record Actor(
    String id,
    String tenant,
    List<String> roles,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) Map<String, String> attrs) {
  public static final int MAX_ID_LENGTH = 256;
  public static final int MAX_TENANT_LENGTH = 128;

  public Actor(String id, String tenant, List<String> roles, @Nullable Map<String, String> attrs) {
    this.id = NameRules.require("An actor's id", id, MAX_ID_LENGTH);
    this.tenant = NameRules.require("A tenant", tenant, MAX_TENANT_LENGTH);
    this.roles = List.copyOf(roles);
    this.attrs = attrs == null ? Map.of() : Collections.unmodifiableMap(new TreeMap<>(attrs));
  }

  public static Actor of(String id, String tenant, String... roles) {
    return new Actor(id, tenant, List.of(roles), Map.of());
  }

  /** The actor of work that returns from an effect. No caller may claim it. */
  public static Actor system(String tenant) {
    return of(Roles.SYSTEM, tenant, Roles.SYSTEM);
  }

  public boolean has(String role) {
    return roles.contains(role);
  }

  /** Whether a program's list of roles admits this actor. */
  public boolean isAdmittedBy(List<String> listed) {
    return listed.contains(Roles.ANYONE) || !Collections.disjoint(listed, roles);
  }

  public boolean claimsSystem() {
    return id.equals(Roles.SYSTEM) || has(Roles.SYSTEM);
  }

  /** Refuses with {@code ACCESS_DENIED} unless the actor holds one of the roles. */
  public void require(String... anyOf) {
    if (Arrays.stream(anyOf).noneMatch(this::has)) {
      throw ErrorCode.ACCESS_DENIED.refusal(
          "This needs the role " + String.join(" or ", anyOf) + ".");
    }
  }
}
