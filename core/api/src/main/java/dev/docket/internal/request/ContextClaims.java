package dev.docket.internal.request;

import dev.docket.error.ErrorCode;
import dev.docket.identity.Actor;
import dev.docket.internal.json.Json;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Checks the {@code context} member of a request. It may repeat what the token says, and may claim
 * nothing else.
 */
public final class ContextClaims {
  private ContextClaims() {}

  /** Refuses a context that claims another actor or scope. */
  public static void check(@Nullable JsonNode context, Actor actor) {
    if (context != null && !context.isNull()) {
      checkMembers("context", context, actor);
    }
  }

  private static void checkMembers(String path, JsonNode context, Actor actor) {
    if (!context.isObject()) {
      throw ErrorCode.REQUEST_INVALID.refusal(path + " must be an object.");
    }
    for (var member : context.properties()) {
      String name = path + "." + member.getKey();
      JsonNode claim = member.getValue();
      boolean agrees =
          switch (member.getKey()) {
            case "actor", "scope" -> {
              if (claim.isObject()) {
                checkMembers(name, claim, actor);
                yield true;
              }
              yield is(claim, member.getKey().equals("actor") ? actor.id() : actor.tenant());
            }
            case "id" -> is(claim, path.endsWith("scope") ? actor.tenant() : actor.id());
            case "actorId", "sub" -> is(claim, actor.id());
            case "tenant", "tenantId" -> is(claim, actor.tenant());
            case "roles" ->
                claim.isArray()
                    && claim
                        .valueStream()
                        .map(role -> role.isString() ? role.stringValue() : "")
                        .collect(Collectors.toSet())
                        .equals(Set.copyOf(actor.roles()));
            case "attrs" -> claim.equals(Json.tree(actor.attrs()));
            default ->
                throw ErrorCode.REQUEST_INVALID.refusal(
                    name + " is not known. A context may hold actor, tenant, roles and attrs.");
          };
      if (!agrees) {
        throw ErrorCode.ACCESS_DENIED.refusal(name + " disagrees with the token.");
      }
    }
  }

  private static boolean is(JsonNode claim, String text) {
    return claim.isString() && claim.stringValue().equals(text);
  }
}
