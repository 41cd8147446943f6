package dev.docket.simulation;

import dev.docket.internal.json.Json;
import dev.docket.internal.projection.engine.SpeculationPolicy;
import dev.docket.simulation.Step.Send;
import dev.docket.simulation.checker.History.Call;
import dev.docket.simulation.checker.History.Kind;
import dev.docket.simulation.checker.HistoryViolation;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The clients of one history. They take its steps, and note each call with its answer. */
final class HistoryRun {
  private static final int CLIENTS = 4;
  private static final int TRIES = 3;

  /** How many times work that must succeed is tried once the faults have ended. */
  private static final int PATIENCE = 100;

  private static final Duration LIMIT = Duration.ofMinutes(5);
  private static final Set<Feature> WITH_BACKGROUND_WORK =
      EnumSet.of(Feature.EFFECTS, Feature.ERASURE, Feature.SCHEDULE);

  private final Cluster cluster;
  private final AtomicLong ticks = new AtomicLong();
  private final Queue<Call> calls = new ConcurrentLinkedQueue<>();
  private final List<Send> closing = new ArrayList<>();

  HistoryRun(Cluster cluster) {
    this.cluster = cluster;
  }

  /** Takes the steps, ends the faults, lets the background work finish and reads every node. */
  void play(Workload workload) {
    cluster.clock.advance(SpeculationPolicy.BACK_OFF);
    workload.opening().forEach(this::insist);
    List<Step> plan =
        workload.steps(healthyNode().docket.directory().logOf(workload.tenants.get(0).tenant));
    var steps = new ConcurrentLinkedQueue<>(plan);
    Map<Step, Thread> underWay = Collections.synchronizedMap(new IdentityHashMap<>());
    Runnable client =
        () -> {
          for (Step step = steps.poll(); step != null; step = steps.poll()) {
            underWay.put(step, Thread.currentThread());
            take(step);
            underWay.remove(step);
          }
        };
    CompletableFuture.allOf(
            Stream.generate(() -> CompletableFuture.runAsync(client, cluster.threads))
                .limit(CLIENTS)
                .toArray(CompletableFuture[]::new))
        .completeOnTimeout(null, LIMIT.toSeconds(), TimeUnit.SECONDS)
        .join();
    underWay.forEach(
        (step, thread) -> {
          var stuck = new HistoryViolation("A step never ends", step, plan);
          stuck.setStackTrace(thread.getStackTrace());
          throw stuck;
        });
    cluster.heal();
    finishLongWork();
    if (!Collections.disjoint(workload.features, WITH_BACKGROUND_WORK)) {
      finishBackgroundWork();
    }
    workload.tenants.forEach(tenant -> readEveryNode(tenant.tenant));
  }

  List<Call> calls() {
    return List.copyOf(calls);
  }

  /** Deletes the tenants' accounts. That is no part of the history. */
  void cleanUp() {
    closing.forEach(this::insist);
  }

  /** Sends a request until it is answered. */
  JsonNode insist(Send send) {
    for (int tries = 0; tries < PATIENCE; tries++) {
      Call call = call(send.to(send.node() + tries));
      if (!call.inDoubt() && !call.isTurnedAway()) {
        return call.answer();
      }
      sleep(Duration.ofMillis(100L * tries));
    }
    throw new HistoryViolation("A request is never answered, though the faults have ended", send);
  }

  /** For what the world asks between its steps. */
  SimulatedNode healthyNode() {
    for (int tries = 0; tries < PATIENCE; tries++) {
      if (cluster.node(tries).reachesEveryLog()) {
        return cluster.node(tries);
      }
      sleep(Duration.ofMillis(100));
    }
    throw new HistoryViolation("No node recovers, though the faults have ended");
  }

  private void take(Step step) {
    if (step instanceof Send send) {
      boolean again = true;
      for (int tries = 0; again && tries < TRIES; tries++) {
        again =
            call(send.to(send.node() + tries)).inDoubt() && send.request().has("idempotencyKey");
      }
    } else if (step instanceof Step.DeliverDue deliver) {
      cluster.node(deliver.node()).deliverDue();
    } else if (step instanceof Step.Delayed delayed) {
      sleep(delayed.delay());
      take(delayed.step());
    } else if (step instanceof Step.AdvanceClock advance) {
      cluster.clock.advance(advance.time());
    } else if (step instanceof Step.AdvanceToMidnight) {
      cluster.clock.advanceTo(cluster.clock.nextMidnight());
    } else if (step instanceof Step.Inject inject) {
      cluster.node(inject.node()).injector.arm(inject.fault());
    } else if (step instanceof Step.Partition partition) {
      cluster.node(partition.node()).injector.partition(partition);
    } else if (step instanceof Step.Freeze freeze) {
      cluster.node(freeze.node()).freeze(freeze.time());
    } else if (step instanceof Step.Restart restart) {
      cluster.restart(restart.node(), restart.clean());
    }
  }

  /** An action's {@code source} names its call, by which the checker finds it in the log. */
  private Call call(Send send) {
    SimulatedNode node = cluster.node(send.node());
    long began = ticks.incrementAndGet();
    ObjectNode request =
        send.kind() == Kind.EXECUTE
            ? send.request().deepCopy().put("source", "call-" + began)
            : send.request();
    JsonNode answer = node.answer(send.kind(), send.tenant(), request);
    var call =
        new Call(
            began,
            ticks.incrementAndGet(),
            cluster.clock.instant(),
            send.node() % cluster.size(),
            send.kind(),
            send.tenant(),
            request,
            answer);
    calls.add(call);
    return call;
  }

  /**
   * A move or a deployment that was cut short goes on by itself, so it is sent again to wait for
   * it.
   */
  private void finishLongWork() {
    for (Call call : calls()) {
      if ((call.kind() == Kind.MOVE || call.kind() == Kind.DEPLOY)
          && (call.inDoubt() || call.isTurnedAway())) {
        insist(new Send(call.node(), call.kind(), call.tenant(), (ObjectNode) call.request()));
      }
    }
  }

  /** Moves the clock from each due time to the next, until only the next firing is left. */
  private void finishBackgroundWork() {
    for (int round = 0; round < PATIENCE; round++) {
      Optional<Instant> next = cluster.node(round).deliverDue();
      if (next.isPresent() && !next.get().isBefore(cluster.clock.nextMidnight())) {
        return;
      }
      next.ifPresent(cluster.clock::advanceTo);
      if (next.isEmpty() || round > PATIENCE / 5) {
        sleep(Duration.ofMillis(500));
      }
    }
    throw new HistoryViolation("Background work never ends, though the faults have");
  }

  private void readEveryNode(String tenant) {
    JsonNode accounts = Json.object();
    for (int node = 0; node < cluster.size(); node++) {
      accounts = insist(new Send(node, Kind.QUERY, tenant, TenantRequests.query("m.account")));
    }
    Stream<String> ids = accounts.path("rows").valueStream().map(row -> row.get("id").asString());
    closing.add(new Send(calls.size(), Kind.EXECUTE, tenant, TenantRequests.closing(ids)));
  }

  private static void sleep(Duration time) {
    try {
      Thread.sleep(time.toMillis());
    } catch (InterruptedException interrupted) {
      throw new IllegalStateException(interrupted);
    }
  }
}
