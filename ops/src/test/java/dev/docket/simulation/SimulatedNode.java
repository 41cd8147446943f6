package dev.docket.simulation;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.docket.action.ExecuteActions;
import dev.docket.deployment.ApplyDeployment;
import dev.docket.deployment.DeploymentResult;
import dev.docket.fixtures.ClusterClient;
import dev.docket.fixtures.SampleGraphs;
import dev.docket.identity.Actor;
import dev.docket.identity.Roles;
import dev.docket.internal.action.execution.ActionRequestReader;
import dev.docket.internal.assembly.DocketAssembly;
import dev.docket.internal.json.Json;
import dev.docket.internal.projection.engine.ProgressListener;
import dev.docket.internal.support.Faults;
import dev.docket.query.QueryRequest;
import dev.docket.query.RunQuery;
import dev.docket.runtime.DocketSettings;
import dev.docket.simulation.Workload.SendRequest;
import dev.docket.value.AnyValue;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** One run of a node, from its start to its stop or crash. */
final class SimulatedNode {
  private static final String PROGRAM = program();

  final FaultInjector injector;
  final DocketAssembly docket;
  private final CompletableFuture<JsonNode> silence = new CompletableFuture<>();

  SimulatedNode(DocketSettings settings, FaultInjector injector) {
    this.injector = injector;
    docket = DocketAssembly.start(settings.withConnections(injector));
  }

  /** A caller's connection breaks when the node goes. */
  JsonNode answer(SendRequest ask, ExecutorService threads) {
    return CompletableFuture.supplyAsync(() -> call(ask), threads)
        .exceptionally(failure -> refused(Faults.problem(failure).code()))
        .applyToEither(silence, answer -> silence.getNow(answer))
        .join();
  }

  void disconnect() {
    silence.complete(refused("NO_ANSWER"));
  }

  private JsonNode call(SendRequest ask) {
    ObjectNode request = ask.request();
    return switch (ask.kind()) {
      case EXECUTE ->
          Json.tree(
              docket.call(
                  new ExecuteActions(
                      Actor.of("clerk", ask.tenant(), "clerk"),
                      ActionRequestReader.read(request))));
      case QUERY ->
          Json.tree(
              docket.call(
                  new RunQuery(
                      Actor.of("clerk", ask.tenant(), "clerk"), QueryRequest.read(request))));
      case DEPLOY -> deploy(request);
      case APPLY -> {
        ObjectNode graph = SampleGraphs.sequence();
        graph.withObjectProperty("root").set("name", request.get("idempotencyKey"));
        yield cluster(
            ask.tenant(), "apply", request.deepCopy().putNull("input").set("graph", graph));
      }
      case GET -> cluster(ask.tenant(), "get", request);
      case REBUILD ->
          Json.tree(
              docket
                  .engine()
                  .rebuilder()
                  .rebuild(docket.engine().live().models(), ProgressListener.NONE));
    };
  }

  /** The key goes into the program, so that each one that is admitted starts a generation. */
  private JsonNode deploy(ObjectNode request) {
    String key = request.path("idempotencyKey").asString();
    String program =
        PROGRAM
            .replace("blueprint: pools", "blueprint: " + key)
            .replace("LIMIT", request.path("limit").asString());
    for (String option : List.of("wide", "capped")) {
      program =
          request.path(option).asBoolean() ? program.replace("#" + option + " ", "") : program;
    }
    Long ifGeneration = request.has("ifGeneration") ? request.get("ifGeneration").asLong() : null;
    DeploymentResult result =
        docket.call(
            new ApplyDeployment(
                Actor.of("admin", "operations", Roles.ADMIN),
                AnyValue.of(program),
                false,
                ifGeneration,
                key));
    return Json.object().put("generation", result.generation()).put("deduped", result.deduped());
  }

  private JsonNode cluster(String tenant, String method, JsonNode params) {
    JsonNode response =
        new ClusterClient(docket, Actor.of("otto", tenant, Roles.OPERATOR), "main")
            .send(method, params)
            .join();
    return response.has("result")
        ? response.get("result")
        : refused(response.at("/error/data/code").asString());
  }

  private static JsonNode refused(String code) {
    return Json.object().put("refused", code);
  }

  private static String program() {
    try (InputStream in = SimulatedNode.class.getResourceAsStream("pools.yaml")) {
      return new String(in.readAllBytes(), UTF_8);
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }
}
