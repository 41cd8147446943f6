package dev.docket.internal.deployment;

import dev.docket.deployment.ApplyDeployment;
import dev.docket.deployment.DeploymentResult;
import dev.docket.internal.json.CanonicalJson;
import dev.docket.internal.json.Json;
import dev.docket.internal.log.Receipt;
import dev.docket.internal.log.StoredAs;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The stored result of a deployment's idempotency key. */
@StoredAs("deployment.receipt")
public record DeploymentReceipt(String key, String fingerprint, long generation, String revision)
    implements Receipt {
  public DeploymentResult result() {
    return new DeploymentResult(generation, revision, true);
  }

  /**
   * Identifies a request for its idempotency key. Canonical JSON sorts keys, which would hide a
   * change in the order of checks or parameters, so that order is hashed too.
   */
  public static String fingerprintOf(ApplyDeployment request) {
    JsonNode blueprint = Json.tree(request.blueprint());
    ObjectNode params = Json.object().put("dryRun", request.dryRun()).set("blueprint", blueprint);
    if (request.ifGeneration() != null) {
      params.put("ifGeneration", request.ifGeneration());
    }
    ObjectNode call = Json.object().put("method", "apply").set("params", params);
    collectOrder("", blueprint, call.putObject("checks"));
    return CanonicalJson.digest(call);
  }

  private static void collectOrder(String path, JsonNode node, ObjectNode into) {
    for (var member : node.properties()) {
      String inner = path + "/" + member.getKey();
      if (BlueprintComparer.ORDERED.contains(member.getKey())
          || inner.matches("/modules/[^/]+/functions/[^/]+/params")) {
        into.set(inner, Json.tree(member.getValue().propertyNames()));
      }
      collectOrder(inner, member.getValue(), into);
    }
  }
}
