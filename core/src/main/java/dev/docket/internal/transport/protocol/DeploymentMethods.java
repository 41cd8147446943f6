package dev.docket.internal.transport.protocol;

import static java.util.Objects.requireNonNullElse;

import dev.docket.api.Docket;
import dev.docket.api.Request;
import dev.docket.deployment.ApplyDeployment;
import dev.docket.deployment.GetDeployment;
import dev.docket.deployment.GetDeploymentProgress;
import dev.docket.deployment.ListDeployments;
import dev.docket.deployment.PlanDeployment;
import dev.docket.identity.Actor;
import dev.docket.internal.json.Json;
import dev.docket.internal.transport.rpc.RpcError;
import dev.docket.internal.transport.rpc.RpcMessage;
import dev.docket.internal.transport.rpc.RpcParams;
import dev.docket.internal.transport.rpc.RpcResponse;
import dev.docket.value.AnyValue;
import tools.jackson.core.JacksonException;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectReader;
import tools.jackson.databind.node.ObjectNode;

/** The deployment protocol as JSON-RPC methods. */
public record DeploymentMethods(Docket docket) {
  private static final ObjectReader STRICT =
      Json.MAPPER.reader().with(StreamReadFeature.STRICT_DUPLICATE_DETECTION);

  /** The response to one message. */
  public ObjectNode answer(Actor actor, byte[] message) {
    return RpcResponse.to(
            RpcMessage.parse(message),
            call -> docket.submit(request(actor, call, message)).thenApply(Json::tree))
        .join();
  }

  private static Request<?> request(Actor actor, RpcMessage.Call call, byte[] message) {
    return switch (call.method()) {
      case "plan" ->
          new PlanDeployment(
              actor, AnyValue.of(blueprint(RpcParams.of(call).only("blueprint"), message)));
      case "apply" -> apply(actor, RpcParams.of(call), message);
      case "get" -> get(actor, RpcParams.of(call).only("generation"));
      case "progress" -> withoutParams(call, new GetDeploymentProgress(actor));
      case "history" -> withoutParams(call, new ListDeployments(actor));
      default -> throw RpcError.METHOD_NOT_FOUND.exception();
    };
  }

  private static GetDeployment get(Actor actor, RpcParams params) {
    return new GetDeployment(actor, params.optional("generation", params::nonNegativeInteger));
  }

  private static ApplyDeployment apply(Actor actor, RpcParams params, byte[] message) {
    params.only("blueprint", "dryRun", "ifGeneration", "idempotencyKey");
    return new ApplyDeployment(
        actor,
        AnyValue.of(blueprint(params, message)),
        requireNonNullElse(params.optional("dryRun", params::bool), false),
        params.optional("ifGeneration", params::nonNegativeInteger),
        params.optional("idempotencyKey", params::text));
  }

  /**
   * The protocol lets a repeated key keep its last value. In a program that would silently drop a
   * declaration, so the message is parsed again, strictly. A missing program is refused later, once
   * the actor's role is checked.
   */
  private static JsonNode blueprint(RpcParams params, byte[] message) {
    JsonNode blueprint =
        requireNonNullElse(params.optional("blueprint", params::value), Json.NODES.missingNode());
    if (blueprint.isObject()) {
      try {
        STRICT.readTree(message);
      } catch (JacksonException repeated) {
        throw RpcParams.violation(repeated.getOriginalMessage());
      }
    }
    return blueprint;
  }

  private static Request<?> withoutParams(RpcMessage.Call call, Request<?> request) {
    RpcParams.of(call).only();
    return request;
  }
}
