package dev.docket.internal.transport.protocol;

import dev.docket.api.Docket;
import dev.docket.api.Request;
import dev.docket.deployment.ApplyDeployment;
import dev.docket.deployment.GetDeployment;
import dev.docket.deployment.ListDeployments;
import dev.docket.deployment.PlanDeployment;
import dev.docket.identity.Actor;
import dev.docket.internal.blueprint.model.FieldValues;
import dev.docket.internal.deployment.DeploymentRefusals;
import dev.docket.internal.json.Json;
import dev.docket.internal.transport.rpc.RpcMessage;
import dev.docket.internal.transport.rpc.RpcMethods;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectReader;
import tools.jackson.databind.node.ObjectNode;

/** The deployment protocol as JSON-RPC methods. */
public final class DeploymentMethods {
  private static final ObjectReader STRICT =
      Json.MAPPER.reader().with(StreamReadFeature.STRICT_DUPLICATE_DETECTION);

  private final Docket docket;
  private final RpcMethods<Caller> methods =
      new RpcMethods<>(
          Map.of(
              "plan",
                  (caller, call) ->
                      submit(
                          new PlanDeployment(
                              caller.actor(), blueprint(caller, params(call, "blueprint")))),
              "apply",
                  (caller, call) ->
                      submit(
                          apply(
                              caller,
                              params(
                                  call, "blueprint", "dryRun", "ifGeneration", "idempotencyKey"))),
              "get", (caller, call) -> submit(new GetDeployment(actorAlone(caller, call))),
              "history", (caller, call) -> submit(new ListDeployments(actorAlone(caller, call)))));

  private record Caller(Actor actor, ByteBuffer message) {}

  public DeploymentMethods(Docket docket) {
    this.docket = docket;
  }

  /** The response to one message. */
  public ObjectNode answer(Actor actor, byte[] message) {
    return methods
        .answer(new Caller(actor, ByteBuffer.wrap(message)), RpcMessage.parse(message))
        .join();
  }

  private CompletableFuture<JsonNode> submit(Request<?> request) {
    return docket.submit(request).thenApply(Json::tree);
  }

  private static ApplyDeployment apply(Caller caller, ObjectNode params) {
    JsonNode dryRun = optional(params, "dryRun", JsonNode::isBoolean, "true or false");
    JsonNode key = optional(params, "idempotencyKey", JsonNode::isString, "text");
    JsonNode generation =
        optional(params, "ifGeneration", DeploymentMethods::isGeneration, "a whole number from 0");
    return new ApplyDeployment(
        caller.actor(),
        blueprint(caller, params),
        dryRun != null && dryRun.booleanValue(),
        generation == null ? null : generation.longValue(),
        key == null ? null : key.stringValue());
  }

  private static boolean isGeneration(JsonNode value) {
    return value.isNumber()
        && value.canConvertToExactIntegral()
        && value.doubleValue() >= 0
        && value.doubleValue() <= FieldValues.MAX_SAFE_INTEGER;
  }

  /**
   * The protocol lets a repeated key keep its last value. In a program that would silently drop a
   * declaration.
   */
  private static JsonNode blueprint(Caller caller, ObjectNode params) {
    JsonNode blueprint = params.path("blueprint");
    if (blueprint.isObject()) {
      try {
        STRICT.readTree(caller.message().array());
      } catch (JacksonException repeated) {
        throw DeploymentRefusals.schemaViolation(repeated.getOriginalMessage());
      }
    }
    return blueprint;
  }

  private static Actor actorAlone(Caller caller, RpcMessage.Call call) {
    params(call);
    return caller.actor();
  }

  private static ObjectNode params(RpcMessage.Call call, String... known) {
    ObjectNode params = call.namedParams();
    for (String name : params.propertyNames()) {
      if (!Arrays.asList(known).contains(name)) {
        throw DeploymentRefusals.schemaViolation(call.method() + " takes no " + name + ".");
      }
    }
    return params;
  }

  private static @Nullable JsonNode optional(
      ObjectNode params, String name, Predicate<JsonNode> valid, String kind) {
    JsonNode value = params.get(name);
    if (value != null && !valid.test(value)) {
      throw DeploymentRefusals.schemaViolation(name + " must be " + kind + ".");
    }
    return value;
  }
}
