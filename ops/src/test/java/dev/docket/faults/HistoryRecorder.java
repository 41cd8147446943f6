package dev.docket.faults;

import dev.docket.identity.Actor;
import dev.docket.identity.Roles;
import dev.docket.internal.json.Json;
import dev.docket.simulation.Pools;
import dev.docket.simulation.checker.History.Call;
import dev.docket.simulation.checker.History.Entry;
import dev.docket.simulation.checker.History.Kind;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Sends calls over HTTP to any node that is in service, and keeps each for the history checker. */
final class HistoryRecorder {
  private static final Duration TIMEOUT = Duration.ofSeconds(30);

  private final List<ServerProcess> nodes;
  private final AtomicLong ticks = new AtomicLong();
  private final Queue<Call> calls = new ConcurrentLinkedQueue<>();

  HistoryRecorder(List<ServerProcess> nodes) {
    this.nodes = nodes;
  }

  static Actor actor(String tenant) {
    return Actor.of("clerk", tenant, "clerk", Roles.AUDITOR, Roles.OPERATOR);
  }

  List<Call> calls() {
    return List.copyOf(calls);
  }

  /** Deploys the simulation's program, with a webhook in place of its simulated adapter. */
  void deploy() {
    ObjectNode request = Pools.deployment(Pools.FIRST);
    String program =
        Pools.text(request)
            .replaceAll("( +)adapter: flaky@1", "$1adapter: webhook@1\n$1target: far");
    var params = Map.of("blueprint", program, "idempotencyKey", Pools.FIRST.key());
    String apply =
        Json.text(Map.of("jsonrpc", "2.0", "id", 1, "method", "apply", "params", params));
    long began = ticks.incrementAndGet();
    JsonNode answer = nodes.get(0).post("/deployment", apply).path("result");
    calls.add(
        new Call(
            began, ticks.incrementAndGet(), Instant.now(), 0, Kind.DEPLOY, "", request, answer));
  }

  /** Runs a move that must succeed. */
  void move(String tenant, String to, Runnable move) {
    long began = ticks.incrementAndGet();
    move.run();
    ObjectNode request = Json.object().put("to", to);
    calls.add(
        new Call(
            began,
            ticks.incrementAndGet(),
            Instant.now(),
            0,
            Kind.MOVE,
            tenant,
            request,
            Json.object()));
  }

  Call send(Kind kind, String tenant, ObjectNode request) {
    List<ServerProcess> serving = nodes.stream().filter(ServerProcess::isServing).toList();
    return send(
        serving.get(ThreadLocalRandom.current().nextInt(serving.size())), kind, tenant, request);
  }

  /** An action's {@code source} names its call, by which the checker finds it in the log. */
  Call send(ServerProcess node, Kind kind, String tenant, ObjectNode request) {
    long began = ticks.incrementAndGet();
    boolean executes = kind == Kind.EXECUTE;
    ObjectNode sent = executes ? request.deepCopy().put("source", "call-" + began) : request;
    JsonNode answer =
        node.tryPost(
                actor(tenant), executes ? "/actions/execute" : "/query", Json.text(sent), TIMEOUT)
            .map(
                body ->
                    body.has("error") && !body.has("recordId")
                        ? refused(body.at("/error/code").asString())
                        : body)
            .orElse(refused("NO_ANSWER"));
    var call =
        new Call(
            began,
            ticks.incrementAndGet(),
            Instant.now(),
            nodes.indexOf(node),
            kind,
            tenant,
            sent,
            answer);
    calls.add(call);
    return call;
  }

  /** An export of several logs begins with their names, and then has a header for each. */
  Map<String, List<Entry>> readLogs() {
    List<JsonNode> lines = nodes.get(0).export().lines().map(Json::parse).toList();
    Iterator<String> names = List.of(lines.get(0).path("logs").asString().split(" ")).iterator();
    Map<String, List<Entry>> logs = new LinkedHashMap<>();
    List<Entry> entries = null;
    for (JsonNode line : lines.subList(1, lines.size())) {
      if (line.has("docket")) {
        entries = new ArrayList<>();
        logs.put(names.next(), entries);
      } else if (line.has("position")) {
        entries.add(Entry.of(line));
      }
    }
    return logs;
  }

  private static JsonNode refused(String code) {
    return Json.object().put("refused", code);
  }
}
