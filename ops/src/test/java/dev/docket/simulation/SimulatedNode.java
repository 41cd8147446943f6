package dev.docket.simulation;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.docket.action.ExecuteActions;
import dev.docket.audit.ReplayRecords;
import dev.docket.audit.ReplayReport;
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
import dev.docket.internal.log.LogEntry;
import dev.docket.internal.node.Roster;
import dev.docket.internal.node.channel.PeerSocket;
import dev.docket.internal.projection.engine.ProgressListener;
import dev.docket.internal.projection.engine.ReadSnapshot;
import dev.docket.internal.support.Faults;
import dev.docket.maintenance.VerifyLog;
import dev.docket.proof.Verification;
import dev.docket.query.QueryRequest;
import dev.docket.query.RunQuery;
import dev.docket.runtime.DocketSettings;
import dev.docket.simulation.checker.History.Entry;
import dev.docket.simulation.checker.History.Kind;
import dev.docket.simulation.checker.HistoryViolation;
import dev.docket.simulation.scheduler.SimulatedProcess;
import dev.docket.value.AnyValue;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** One run of a node, from its start to its stop or crash. */
final class SimulatedNode {
  private static final Actor ADMIN = Actor.of("admin", "operations", Roles.ADMIN);

  final FaultInjector injector;
  private final SimulatedProcess process = new SimulatedProcess();
  private final DocketAssembly docket;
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

  String logOf(String tenant) {
    return docket.directory().logOf(tenant);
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

  /** By log, the entries after the given positions. */
  Map<String, List<Entry>> readLogs(Map<String, Long> after) {
    Map<String, List<Entry>> logs = new LinkedHashMap<>();
    List<LogAssembly> all = new ArrayList<>(docket.logs().all());
    Collections.reverse(all); // A deployment that is under way reaches main first.
    for (LogAssembly log : all) {
      long from = after.getOrDefault(log.name(), 0L);
      logs.put(log.name(), log.engine().store().read(snapshot -> entries(snapshot, from)));
    }
    return logs;
  }

  /** Docket's own checks cover what the model does not: the chain, snapshots and every table. */
  void audit(List<String> tenants) {
    Verification verification = docket.call(VerifyLog.by(ADMIN));
    if (!verification.ok()) {
      throw new HistoryViolation("The log does not verify", verification.findings());
    }
    for (String tenant : tenants) {
      ReplayReport replay =
          docket.call(ReplayRecords.all(Actor.of("auditor", tenant, Roles.AUDITOR)));
      if (!replay.agrees()) {
        throw new HistoryViolation("A replay differs", replay);
      }
    }
  }

  private static List<Entry> entries(ReadSnapshot snapshot, long after) {
    List<Entry> entries = new ArrayList<>();
    for (long read = after; read < snapshot.position(); ) {
      for (LogEntry entry : snapshot.log().storedPage(read, snapshot.position(), Set.of())) {
        entries.add(
            new Entry(
                entry.position(),
                entry.stream(),
                entry.type(),
                entry.tenant(),
                new String(entry.metadata(), UTF_8),
                new String(entry.payload(), UTF_8),
                HexFormat.of().formatHex(entry.link())));
        read = entry.position();
      }
    }
    return entries;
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
