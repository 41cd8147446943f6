package dev.docket.bench;

import static dev.docket.bench.CommerceShop.AUDITOR;
import static dev.docket.bench.CommerceShop.CLERK;
import static dev.docket.bench.PlainAxonAccount.require;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.docket.action.ActionRecord;
import dev.docket.action.ExecuteActions;
import dev.docket.action.ExplainRecord;
import dev.docket.action.PreflightActions;
import dev.docket.admission.ClusterRequest;
import dev.docket.admission.RunEvent;
import dev.docket.admission.WatchRun;
import dev.docket.api.Request;
import dev.docket.audit.GetSubject;
import dev.docket.bench.Measurements.Work;
import dev.docket.bench.SurveyFeature.Get;
import dev.docket.client.DocketClient;
import dev.docket.discovery.GetCapabilities;
import dev.docket.file.FileContent;
import dev.docket.file.UploadFile;
import dev.docket.identity.Actor;
import dev.docket.internal.admission.cluster.Socket;
import dev.docket.internal.cli.Main;
import dev.docket.internal.cli.connection.ServerClient;
import dev.docket.internal.json.Json;
import dev.docket.internal.remote.WireRequest;
import dev.docket.query.RunQuery;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.Writer;
import java.net.URI;
import java.net.http.HttpClient;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A client of one store for each interface. */
final class SurveyClients implements AutoCloseable {
  private static final Map<Actor, String> TOKENS =
      Map.of(CLERK, CommerceShop.token(CLERK), AUDITOR, CommerceShop.token(AUDITOR));

  /** The command line runs in this process, warm, unless it is launched. */
  enum Via {
    BUS,
    HTTP,
    CLIENT,
    WEBSOCKET,
    MCP,
    COMMAND,
    LAUNCH
  }

  final SurveyStore store;
  private final String url;
  private final Map<Actor, LightHttpClient> http = new HashMap<>();
  private final DocketClient client;
  private final Socket socket;

  SurveyClients(SurveyStore store) {
    this.store = store;
    url = store.shop.server.url();
    TOKENS.forEach((actor, token) -> http.put(actor, new LightHttpClient(url, token)));
    client = new DocketClient(URI.create(url), TOKENS::get);
    socket = new Socket(HttpClient.newHttpClient(), url + "/clusters/default", TOKENS.get(CLERK));
  }

  /** One call, ready to be timed, or null if the interface does not offer the feature. */
  Work prepare(SurveyFeature feature, Via via) {
    if (via == Via.COMMAND || via == Via.LAUNCH) {
      return feature.command() == null ? null : command(feature, via);
    }
    if (feature.request() == null) {
      return null;
    }
    Request<?> request = feature.request().apply(store);
    return switch (via) {
      case BUS -> request instanceof Get ? null : () -> consume(store.shop.docket.call(request));
      case CLIENT ->
          request instanceof Get || request instanceof WatchRun
              ? null
              : () -> consume(client.call(request));
      case HTTP -> http(request);
      case WEBSOCKET -> webSocket(request);
      default -> mcp(request);
    };
  }

  private static void consume(Object answer) throws IOException {
    if (answer instanceof ActionRecord record) {
      DocketLedger.committed(record);
    } else if (answer instanceof FileContent file) {
      try (InputStream content = file.open()) {
        content.transferTo(OutputStream.nullOutputStream());
      }
    } else if (answer instanceof WatchRun.Subscription watch) {
      try (watch) {
        watch.start(new Ignoring());
        watch.caughtUp().join();
      }
    }
  }

  /** Part {@code files} has uploads over HTTP. */
  private Work http(Request<?> request) {
    if (request instanceof UploadFile || request instanceof WatchRun) {
      return null;
    }
    WireRequest wire =
        request instanceof Get get
            ? new WireRequest("GET", get.path(), "")
            : WireRequest.of(request);
    return () -> {
      byte[] answer = http.get(request.actor()).send(wire.method(), wire.target(), wire.body());
      if (wire.body().startsWith("{\"jsonrpc\"")) {
        requireResult(new String(answer, UTF_8));
      }
    };
  }

  private Work webSocket(Request<?> request) {
    if (request instanceof WatchRun) {
      return () -> {
        var opened = Json.parse(exchange(rpc("watch", Json.object()))).path("result");
        require(socket.nextText().contains("\"event\""), "A watch sent no event");
        ObjectNode params = Json.object().set("subscriptionId", opened.path("subscriptionId"));
        ObjectNode cancel = ServerClient.rpcRequest("subscription/cancel", params);
        socket.send(Json.text(cancel.without("id")));
      };
    }
    if (!(request instanceof ClusterRequest)) {
      return null;
    }
    WireRequest wire = WireRequest.of(request);
    return wire.body().isEmpty() ? null : () -> exchange(wire.body());
  }

  /** Each call has an id of its own, and passes over the rest of an earlier watch's events. */
  private String exchange(String message) throws InterruptedException {
    socket.send(message.replaceFirst("\"id\":1", "\"id\":" + store.shop.serial()));
    String answer = socket.nextText();
    while (answer.contains("\"subscriptionId\"") && answer.contains("\"method\"")) {
      answer = socket.nextText();
    }
    return requireResult(answer);
  }

  private Work mcp(Request<?> request) {
    String tool =
        Map.<Class<?>, String>of(
                RunQuery.class, "query",
                ExecuteActions.class, "execute",
                PreflightActions.class, "preflight",
                ExplainRecord.class, "explain",
                GetSubject.class, "subject",
                GetCapabilities.class, "describe")
            .get(request.getClass());
    if (tool == null) {
      return null;
    }
    var members = ((ObjectNode) Json.tree(request)).remove(List.of("actor", "limit"));
    JsonNode arguments = members.has("request") ? members.get("request") : members;
    String call = rpc("tools/call", Json.object().put("name", tool).set("arguments", arguments));
    return () -> {
      String answer = new String(http.get(request.actor()).send("POST", "/mcp", call), UTF_8);
      require(answer.contains("\"isError\":false"), answer);
    };
  }

  private Work command(SurveyFeature feature, Via via) {
    String line = feature.command().apply(store).replace("URL", url);
    var environment = Map.of("DOCKET_URL", url, "DOCKET_TOKEN", TOKENS.get(feature.actor()));
    if (via == Via.LAUNCH) {
      return () -> launch(environment, line.split(" "));
    }
    return () -> {
      var errors = new StringWriter();
      var out = new PrintWriter(Writer.nullWriter());
      int status = Main.run(environment, out, new PrintWriter(errors), line.split(" "));
      require(status == 0, line + ": " + errors);
    };
  }

  private static void launch(Map<String, String> environment, String... arguments)
      throws Exception {
    var command =
        new ProcessBuilder(Path.of(System.getProperty("docket.root"), "ops", "docket").toString())
            .redirectOutput(ProcessBuilder.Redirect.DISCARD)
            .redirectError(ProcessBuilder.Redirect.DISCARD);
    command.command().addAll(List.of(arguments));
    command.environment().remove("JAVA_OPTS");
    command.environment().putAll(environment);
    require(command.start().waitFor() == 0, command.command().toString());
  }

  private static String rpc(String method, ObjectNode params) {
    return Json.text(ServerClient.rpcRequest(method, params));
  }

  private static String requireResult(String answer) {
    require(answer.contains("\"result\":"), answer);
    return answer;
  }

  @Override
  public void close() {
    socket.close();
    http.values().forEach(LightHttpClient::close);
    store.close();
  }

  private static final class Ignoring implements WatchRun.Listener {
    @Override
    public CompletableFuture<?> onEvent(RunEvent event) {
      return CompletableFuture.completedFuture(true);
    }

    @Override
    public void onOverflow(String lastDeliveredCursor) {}
  }
}
