package dev.docket.internal.cli.graph;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.docket.admission.AdmissionError;
import dev.docket.identity.Actor;
import dev.docket.internal.cli.connection.ServerClient;
import dev.docket.internal.cli.io.CommandFailure;
import dev.docket.internal.json.Json;
import dev.docket.internal.support.Faults;
import dev.docket.internal.transport.protocol.ClusterMethods;
import dev.docket.internal.transport.rpc.RpcMessage;
import dev.docket.runtime.DocketRuntime;
import java.util.function.Function;
import org.springframework.web.util.UriUtils;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Makes JSON-RPC calls to one cluster, on a running server or in a log that this process opens. */
record ClusterConnection(Function<JsonNode, JsonNode> exchange, Runnable closer)
    implements AutoCloseable {

  /** A response, which has either a result or an error. */
  record Reply(JsonNode result, JsonNode error) {
    boolean refused() {
      return !error.isMissingNode();
    }

    boolean is(AdmissionError expected) {
      return error.at("/data/code").asString("").equals(expected.name());
    }
  }

  static ClusterConnection remote(ServerClient client, String cluster) {
    String path = "/clusters/" + UriUtils.encode(cluster, UTF_8);
    return new ClusterConnection(request -> client.post(path, request), () -> {});
  }

  /** Closing the connection closes the runtime. */
  static ClusterConnection local(Actor actor, String cluster, DocketRuntime docket) {
    var dispatcher = new ClusterMethods(docket);
    return new ClusterConnection(
        request ->
            Faults.await(
                    dispatcher.answerOnce(actor, cluster, RpcMessage.parse(Json.text(request))))
                .orElseThrow(),
        docket::close);
  }

  Reply call(String method, ObjectNode params) {
    JsonNode request = ServerClient.rpcRequest(method, params);
    if (Json.bytes(request).length > RpcMessage.MAX_BYTES) {
      throw new CommandFailure(
          "The graph and its input take more than "
              + RpcMessage.MAX_BYTES
              + " bytes, the protocol's limit.");
    }
    JsonNode response = exchange.apply(request);
    return new Reply(response.path("result"), response.path("error"));
  }

  @Override
  public void close() {
    closer.run();
  }
}
