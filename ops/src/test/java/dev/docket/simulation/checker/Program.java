package dev.docket.simulation.checker;

import tools.jackson.databind.JsonNode;

/**
 * What a deployment fills in of {@code pools.yaml}.
 *
 * @param key the deployment's idempotency key
 * @param bonus a new one runs the migration
 */
public record Program(String key, int limit, boolean capped, int bonus) {
  public static Program of(JsonNode request) {
    return new Program(
        request.path("idempotencyKey").asString(),
        request.path("limit").asInt(),
        request.path("capped").asBoolean(),
        request.path("bonus").asInt());
  }
}
