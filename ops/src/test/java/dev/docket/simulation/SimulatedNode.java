package dev.docket.simulation;

import dev.docket.action.ExecuteActions;
import dev.docket.deployment.ApplyDeployment;
import dev.docket.deployment.DeploymentResult;
import dev.docket.fixtures.ClusterClient;
import dev.docket.fixtures.SampleGraphs;
import dev.docket.identity.Actor;
import dev.docket.identity.Roles;
import dev.docket.internal.action.execution.ActionRequestReader;
import dev.docket.internal.assembly.DocketAssembly;
import dev.docket.internal.assembly.LogAssembly;
import dev.docket.internal.json.Json;
import dev.docket.internal.node.Roster;
import dev.docket.internal.node.channel.PeerSocket;
import dev.docket.internal.projection.engine.ProgressListener;
import dev.docket.internal.support.Faults;
import dev.docket.query.QueryRequest;
import dev.docket.query.RunQuery;
import dev.docket.runtime.DocketSettings;
import dev.docket.simulation.checker.History.Kind;
import dev.docket.simulation.scheduler.SimulatedProcess;
import dev.docket.value.AnyValue;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** One run of a node, from its start to its stop or crash. */
final class SimulatedNode {
  static final Actor ADMIN = Actor.of("admin", "operations", Roles.ADMIN);

  final FaultInjector injector;
  private final SimulatedProcess process = new SimulatedProcess();
  final DocketAssembly docket;
  private volatile boolean gone;

  SimulatedNode(DocketSettings settings, FaultInjector injector) {
    this.injector = injector;
    docket = process.call(() -> DocketAssembly.start(settings.withConnections(injector)));
    run(docket::startDelivery);
  }

  /** Lets the node hold leases. */
  void advertise(URI address) {
    run(() -> docket.peers().advertise(address));
  }

  /** Serves another node's connection until it ends. */
  void serve(UUID id, PeerSocket socket) {
    run(() -> docket.peers().receiver(id.toString()).ifPresent(own -> own.accept(socket)));
  }

  /** A caller's connection breaks when the node goes. */
  JsonNode answer(Kind kind, String tenant, ObjectNode request) {
    JsonNode answer;
    try {
      answer = process.call(() -> call(kind, tenant, request));
    } catch (RuntimeException failure) {
      answer = refused(Faults.problem(failure).code());
    }
    return gone ? refused("NO_ANSWER") : answer;
  }

  /** As far as it knows. It finds out that an outage is over at its next poll. */
  boolean reachesEveryLog() {
    return docket.logs().up().size() == docket.logs().names().size();
  }

  /** Returns when work is next due, or nothing if it failed. */
  Optional<Instant> deliverDue() {
    try {
      return reachesEveryLog() ? process.call(docket::deliverDue) : Optional.empty();
    } catch (RuntimeException failure) {
      return Optional.empty();
    }
  }

  /** The database ends a frozen writer's session once its heartbeat has lapsed. */
  void freeze(Duration time) {
    injector.coverage.count("freezes");
    if (process.freeze(time) && time.compareTo(Roster.TIME_TO_LIVE) > 0) {
      CompletableFuture.delayedExecutor(Roster.TIME_TO_LIVE.toMillis(), TimeUnit.MILLISECONDS)
          .execute(injector::endWritersSessions);
    }
  }

  /** Cuts the node off for good. Its threads run on, unseen, until {@link #stop}. */
  void crash() {
    gone = true;
    injector.cut();
  }

  void stop() {
    gone = true;
    injector.heal();
    run(docket::close);
    injector.cut();
  }

  private void run(Runnable work) {
    process.call(
        () -> {
          work.run();
          return true;
        });
  }

  private JsonNode call(Kind kind, String tenant, ObjectNode request) {
    return switch (kind) {
      case EXECUTE ->
          Json.tree(
              docket.call(
                  new ExecuteActions(
                      Actor.of("clerk", tenant, "clerk"), ActionRequestReader.read(request))));
      case QUERY ->
          Json.tree(
              docket.call(
                  new RunQuery(Actor.of("clerk", tenant, "clerk"), QueryRequest.read(request))));
      case DEPLOY -> deploy(request);
      case APPLY -> {
        ObjectNode graph = SampleGraphs.sequence();
        graph.withObjectProperty("root").set("name", request.get("idempotencyKey"));
        yield cluster(tenant, "apply", request.deepCopy().putNull("input").set("graph", graph));
      }
      case GET -> cluster(tenant, "get", request);
      case MOVE -> {
        docket
            .mover()
            .move(tenant, request.get("to").asString(), ADMIN.id(), ProgressListener.NONE);
        yield Json.object();
      }
      case REBUILD -> {
        for (LogAssembly log : docket.logs().all()) {
          log.engine().rebuild(log.engine().live().models(), ProgressListener.NONE);
        }
        yield Json.object();
      }
    };
  }

  private JsonNode deploy(ObjectNode request) {
    String key = request.path("idempotencyKey").asString();
    Long ifGeneration = request.has("ifGeneration") ? request.get("ifGeneration").asLong() : null;
    DeploymentResult result =
        docket.call(
            new ApplyDeployment(ADMIN, AnyValue.of(Pools.text(request)), false, ifGeneration, key));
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
}
