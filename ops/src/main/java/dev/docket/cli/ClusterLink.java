package dev.docket.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.docket.admission.AdmissionError;
import dev.docket.admission.wire.Dispatcher;
import dev.docket.error.Faults;
import dev.docket.identity.Actor;
import dev.docket.json.Json;
import dev.docket.rpc.RpcMessage;
import dev.docket.runtime.DocketRuntime;
import java.util.function.Function;
import org.springframework.web.util.UriUtils;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Makes JSON-RPC calls to one cluster, on a running server or in a log that this process opens. */
final class ClusterLink implements AutoCloseable {
  private final Function<JsonNode, JsonNode> exchange;
  private final Runnable closer;

  /** A response, which has either a result or an error. */
  record Reply(JsonNode result, JsonNode error) {
    boolean refused() {
      return !error.isMissingNode();
    }

    boolean is(AdmissionError expected) {
      return error.at("/data/code").asString("").equals(expected.name());
    }
  }

  private ClusterLink(Function<JsonNode, JsonNode> exchange, Runnable closer) {
    this.exchange = exchange;
    this.closer = closer;
  }

  static ClusterLink remote(Client client, String cluster) {
    String path = "/clusters/" + UriUtils.encode(cluster, UTF_8);
    return new ClusterLink(request -> client.post(path, request), () -> {});
  }

  /** Closing the connection closes the runtime. */
  static ClusterLink local(Actor actor, String cluster, DocketRuntime docket) {
    var dispatcher = new Dispatcher(docket);
    return new ClusterLink(
        request ->
            Faults.await(
                    dispatcher.answerOnce(actor, cluster, RpcMessage.parse(Json.text(request))))
                .orElseThrow(),
        docket::close);
  }

  Reply call(String method, ObjectNode params) {
    JsonNode request =
        Json.object()
            .put("jsonrpc", "2.0")
            .put("id", 1)
            .put("method", method)
            .set("params", params);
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
