package dev.docket.simulation;

import dev.docket.internal.json.Json;
import dev.docket.simulation.Step.Send;
import dev.docket.simulation.checker.History.Kind;
import dev.docket.simulation.checker.Program;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/** The steps of one history. */
final class Workload {
  /** Before each feature adds its own. */
  static final int REQUESTS = 12;

  final Set<Feature> features;
  final List<TenantRequests> tenants = new ArrayList<>();
  private final List<Step> steps = new ArrayList<>();

  private final Choices choices;
  private final Program program;

  /** The node that gets most requests and faults, so that they meet. */
  private final int favourite;

  private final int favouritePercent;
  private String firstLog;

  Workload(Choices choices, Set<Feature> features, Program program) {
    this.choices = choices;
    this.features = features;
    this.program = program;
    favourite = anyNode();
    favouritePercent = choices.pick(List.of(0, 80, 100));
    tenants.add(new TenantRequests(choices));
    if (features.contains(Feature.SECOND_TENANT)) {
      tenants.add(new TenantRequests(choices));
    }
  }

  /** What must be done before the steps make sense. */
  List<Send> opening() {
    return tenants.stream()
        .map(tenant -> new Send(node(), Kind.EXECUTE, tenant.tenant, tenant.opening()))
        .toList();
  }

  /** Follows the opening, which has put the first tenant in a log. */
  List<Step> steps(String firstLog) {
    this.firstLog = firstLog;
    for (int i = 0; i < REQUESTS; i++) {
      steps.add(request());
    }
    int paceMillis = choices.pick(List.of(20, 60, 120));
    steps.replaceAll(step -> spread(step, paceMillis));
    for (Feature feature : features) {
      // A feature's steps keep their order, and stay close together.
      int at = choices.nextInt(REQUESTS - 3);
      for (Step step : stepsOf(feature)) {
        steps.add(at, Feature.FAULTS.contains(feature) ? spread(step, 2 * paceMillis) : step);
        at = Math.min(steps.size(), at + choices.nextInt(1, 4));
      }
    }
    return steps;
  }

  static Send firstDeployment() {
    return new Send(0, Kind.DEPLOY, "", Pools.deployment(Pools.FIRST));
  }

  /** Without delays, all steps would be over while long work has only begun. */
  private Step spread(Step step, int mostMillis) {
    return Collections.disjoint(features, Feature.LONG_WORK) || choices.chance(30)
        ? step
        : new Step.Delayed(upTo(mostMillis), step);
  }

  private Step request() {
    TenantRequests tenant = choices.pick(tenants);
    List<Send> keyed =
        steps.stream()
            .map(Send.class::cast)
            .filter(send -> send.request().has("idempotencyKey"))
            .toList();
    int roll = choices.nextInt(100);
    if (roll < 20) {
      return query(tenant);
    } else if (roll < 38 && !keyed.isEmpty()) {
      return repeat(choices.chance(60) ? keyed.get(keyed.size() - 1) : choices.pick(keyed));
    }
    return execute(
        tenant,
        tenant.execution(
            features.contains(Feature.EFFECTS) && choices.chance(35)
                ? TenantRequests.WITH_EFFECTS
                : TenantRequests.PLAIN));
  }

  private List<? extends Step> stepsOf(Feature feature) {
    TenantRequests tenant = tenants.get(0);
    return switch (feature) {
      case SECOND_TENANT -> List.of();
      case EFFECTS -> List.of(new Step.AdvanceClock(upTo(90_000)), new Step.DeliverDue(anyNode()));
      case GRAPHS -> {
        var first = new Send(node(), Kind.APPLY, tenant.tenant, tenant.graph());
        yield List.of(
            first,
            new Send(node(), Kind.APPLY, tenant.tenant, tenant.graph()),
            repeat(first),
            new Send(node(), Kind.GET, tenant.tenant, Json.object()));
      }
      case ERASURE -> {
        Send erasure = execute(tenant, tenant.erasure());
        yield List.of(
            execute(tenant, tenant.signing()),
            execute(tenant, tenant.signing()),
            erasure,
            execute(tenant, tenant.signing()),
            choices.chance(30) ? repeat(erasure) : query(tenant));
      }
      case SCHEDULE ->
          List.of(
              new Step.AdvanceToMidnight(),
              new Step.DeliverDue(anyNode()),
              choices.chance(20) ? new Step.AdvanceToMidnight() : new Step.DeliverDue(anyNode()),
              choices.chance(20)
                  ? new Step.Delayed(upTo(1_500), query(tenant))
                  : new Step.DeliverDue(anyNode()));
      case DEPLOYMENT -> {
        Send first = deployment();
        yield List.of(first, choices.chance(50) ? repeat(first) : deployment());
      }
      case MIGRATION -> List.of(execute(tenant, tenant.signing()), deployment());
      case REBUILD -> List.of(new Send(node(), Kind.REBUILD, tenant.tenant, Json.object()));
      case MOVE -> {
        Send away = move(tenant, firstLog.equals(Topology.MAIN) ? Topology.EAST : Topology.MAIN);
        yield choices.chance(25) ? List.of(away, move(tenant, firstLog)) : List.of(away);
      }
      case LOST_CONNECTIONS ->
          Stream.generate(() -> new Step.Inject(node(), InjectedFault.ofStatement(choices)))
              .limit(choices.nextInt(1, 4))
              .toList();
      case LOST_MESSAGES -> List.of(new Step.Inject(anyNode(), InjectedFault.ofMessage(choices)));
      case PARTITION -> {
        int side = choices.nextInt(3);
        yield List.of(new Step.Partition(node(), upTo(4_000), side != 0, side != 1));
      }
      case FREEZE -> List.of(new Step.Freeze(node(), upTo(4_000)));
      case CRASH -> List.of(new Step.Restart(node(), choices.chance(20)));
    };
  }

  /** A request again, which may still be in flight on another node. */
  private Send repeat(Send earlier) {
    ObjectNode request = earlier.request().deepCopy();
    if (request.has("atomicity") && choices.chance(70)) {
      request.put("resume", true);
    }
    return new Send(node(), earlier.kind(), earlier.tenant(), request);
  }

  /** All of a history's deployments have one bonus, so at most one of them migrates. */
  private Send deployment() {
    boolean migrates = features.contains(Feature.MIGRATION);
    var next =
        new Program(
            choices.name("d"),
            choices.nextInt(25, 40),
            choices.chance(25) != program.capped(),
            program.bonus() + (migrates ? 1 : 0));
    Send send = new Send(node(), Kind.DEPLOY, "", Pools.deployment(next));
    if (choices.chance(20)) {
      send.request().put("ifGeneration", choices.nextInt(1, 4));
    }
    return send;
  }

  private Send move(TenantRequests tenant, String to) {
    return new Send(node(), Kind.MOVE, tenant.tenant, Json.object().put("to", to));
  }

  private Send query(TenantRequests tenant) {
    String entity = choices.chance(30) ? "m.pool" : "m.account";
    return new Send(anyNode(), Kind.QUERY, tenant.tenant, TenantRequests.query(entity));
  }

  private Send execute(TenantRequests tenant, ObjectNode request) {
    return new Send(node(), Kind.EXECUTE, tenant.tenant, request);
  }

  private Duration upTo(int millis) {
    return Duration.ofMillis(choices.nextInt(1, millis));
  }

  private int node() {
    return choices.chance(favouritePercent) ? favourite : anyNode();
  }

  private int anyNode() {
    return choices.nextInt(6); // Falls evenly on one, two or three nodes.
  }
}
