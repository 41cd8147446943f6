package dev.docket.deployment;

import dev.docket.api.Command;
import dev.docket.identity.Actor;
import dev.docket.internal.json.CanonicalJson;
import dev.docket.internal.json.ExactJson;
import dev.docket.internal.json.Json;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Admits a program: links it, checks it against the data, and puts it in force for every tenant.
 *
 * @param blueprint the program as a JSON object, or as YAML text
 * @param ifGeneration 0 asserts that nothing is deployed
 * @param idempotencyKey required, except that a dry run takes none
 */
public record ApplyDeployment(
    Actor actor,
    @ExactJson JsonNode blueprint,
    boolean dryRun,
    @Nullable Long ifGeneration,
    @Nullable String idempotencyKey)
    implements Command<DeploymentResult> {

  public static ApplyDeployment of(Actor actor, String yaml, String idempotencyKey) {
    return new ApplyDeployment(actor, Json.NODES.stringNode(yaml), false, null, idempotencyKey);
  }

  /**
   * Identifies the request for its idempotency key. Canonical JSON sorts keys, which would hide a
   * change in the order of checks, so that order is hashed too.
   */
  public String fingerprint() {
    ObjectNode params = Json.object().put("dryRun", dryRun).set("blueprint", blueprint);
    if (ifGeneration != null) {
      params.put("ifGeneration", ifGeneration);
    }
    ObjectNode call = Json.object().put("method", "apply").set("params", params);
    collectOrder("", blueprint, call.putObject("checks"));
    return CanonicalJson.digest(call);
  }

  private static void collectOrder(String path, JsonNode node, ObjectNode into) {
    for (var member : node.properties()) {
      String inner = path + "/" + member.getKey();
      if (BlueprintDiff.ORDERED.contains(member.getKey())) {
        into.set(inner, Json.tree(member.getValue().propertyNames()));
      }
      collectOrder(inner, member.getValue(), into);
    }
  }
}
