package dev.docket.simulation;

import dev.docket.internal.json.Json;
import dev.docket.internal.projection.engine.SpeculationPolicy;
import dev.docket.simulation.checker.History.Kind;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import tools.jackson.databind.node.ObjectNode;

/** The steps that a seed stands for. They use few ids, tags and keys, so that requests collide. */
final class Workload {
  static final List<String> TENANTS = List.of("north", "south");

  private static final List<String> ACTIONS =
      List.of(
          "update",
          "funds.deposit",
          "funds.deposit",
          "funds.transfer",
          "funds.transfer",
          "funds.transfer",
          "funds.payOut",
          "funds.payOut",
          "funds.arm",
          "funds.disarm");

  /** The length of a phase, in steps. Every third phase has little contention. */
  private static final int SPELL = 100;

  private static final List<InjectedFault.Step> COMMIT_STEPS =
      List.of(
          InjectedFault.Step.COMMIT,
          InjectedFault.Step.LATE_COMMIT,
          InjectedFault.Step.UNKNOWN_COMMIT);

  private final Random random;
  private final Map<String, List<String>> accounts = new HashMap<>();
  private final Map<String, Integer> admissions = new HashMap<>();
  private final List<SendRequest> keyed = new ArrayList<>();
  private int names;
  private int steps;

  /** One thing that a client does. Nodes are taken modulo their number. */
  sealed interface Step {}

  record SendRequest(int node, Kind kind, String tenant, ObjectNode request) implements Step {}

  record InjectFault(int node, InjectedFault fault) implements Step {}

  record Restart(int node, boolean clean) implements Step {}

  record PassTime(Duration time) implements Step {}

  Workload(long seed) {
    random = new Random(seed);
    TENANTS.forEach(tenant -> accounts.put(tenant, new ArrayList<>()));
  }

  /** What must be done, in order, before the rest makes sense. */
  List<SendRequest> opening() {
    List<SendRequest> asks = new ArrayList<>(List.of(deployment()));
    asks.get(0).request().remove("ifGeneration");
    for (String tenant : TENANTS) {
      ObjectNode request = Json.object();
      request
          .putArray("commands")
          .add(command("m.pool.create", "p0"))
          .add(command("m.pool.create", "p1"));
      for (int i = 0; i < 4; i++) {
        request.withArrayProperty("commands").add(creation(newAccount(tenant)));
      }
      asks.add(new SendRequest(0, Kind.EXECUTE, tenant, request));
    }
    return asks;
  }

  Step next() {
    int step = steps++;
    return step / SPELL % 3 == 0 ? calm(step) : any();
  }

  /**
   * One node gets nearly every request, and few that need a lookup, so that its writer speculates.
   * The clock jumps now and then, which ends the pause that follows a failed speculation.
   */
  private Step calm(int step) {
    int home = step / (3 * SPELL);
    int roll = random.nextInt(100);
    if (step % 8 == 0) {
      return new PassTime(SpeculationPolicy.BACK_OFF);
    } else if (roll < 2) {
      return any();
    } else if (roll < 5) {
      return new InjectFault(
          home, new InjectedFault(pick(COMMIT_STEPS), random.nextInt(4), chance(50)));
    }
    SendRequest ask =
        roll < 9 && !keyed.isEmpty()
            ? repeat()
            : execution(TENANTS.get(0), 1, List.of("funds.deposit", "funds.transfer"));
    return new SendRequest(home, ask.kind(), ask.tenant(), ask.request());
  }

  private Step any() {
    String tenant = pick(TENANTS);
    int roll = random.nextInt(1_000);
    if (roll < 40) {
      return personal(tenant, roll < 10);
    } else if (roll < 450 || keyed.isEmpty()) {
      return execution(tenant, chance(60) ? 1 : random.nextInt(2, 4), ACTIONS);
    } else if (roll < 610) {
      return repeat();
    } else if (roll < 790) {
      return ask(
          Kind.QUERY,
          tenant,
          Json.object()
              .put("entity", chance(50) ? "m.pool" : "m.account")
              .put("projection", "list"));
    } else if (roll < 830) {
      return ask(Kind.APPLY, tenant, admission(tenant));
    } else if (roll < 860) {
      return ask(Kind.GET, tenant, Json.object());
    } else if (roll < 872) {
      return deployment();
    } else if (roll < 878) {
      return ask(Kind.REBUILD, tenant, Json.object());
    } else if (roll < 900) {
      return new PassTime(Duration.ofSeconds(random.nextInt(1, 60)));
    } else if (roll < 906) {
      return new Restart(node(), chance(20));
    }
    return new InjectFault(node(), InjectedFault.random(random));
  }

  private SendRequest execution(String tenant, int commands, List<String> actions) {
    ObjectNode request = Json.object();
    for (int i = 0; i < commands; i++) {
      request
          .withArrayProperty("commands")
          .add(
              commands == 1 && actions.equals(ACTIONS) && chance(15)
                  ? turnover(tenant)
                  : accountCommand(tenant, pick(actions)));
    }
    if (commands > 1 && chance(60)) {
      request.put("atomicity", "command");
    }
    if (chance(75)) {
      request.put(
          "idempotencyKey",
          chance(5) && !keyed.isEmpty()
              ? recent().request().path("idempotencyKey").asString()
              : name("k"));
    }
    return ask(Kind.EXECUTE, tenant, request);
  }

  /**
   * Names an account's holder, or erases a pool. Only one pool of each tenant is ever erased, so
   * that many records can still be replayed.
   */
  private SendRequest personal(String tenant, boolean erases) {
    ObjectNode command =
        erases
            ? command("m.pool.erase", "p1")
            : command("m.account.identity.sign", pick(accounts.get(tenant)));
    if (!erases) {
      command.withObjectProperty("payload").put("holder", name("holder-") + "-name");
    }
    ObjectNode request = Json.object();
    request.putArray("commands").add(command);
    return ask(
        Kind.EXECUTE, tenant, chance(60) ? request.put("idempotencyKey", name("k")) : request);
  }

  /** A recent request again, which may still be in flight on another node. */
  private SendRequest repeat() {
    SendRequest earlier = recent();
    ObjectNode request = earlier.request().deepCopy();
    if (request.has("atomicity") && chance(70)) {
      request.put("resume", true);
    }
    return new SendRequest(node(), earlier.kind(), earlier.tenant(), request);
  }

  /**
   * Keeps the pools nearly full. An id that comes up twice makes good a creation that was refused.
   */
  private ObjectNode turnover(String tenant) {
    List<String> live = accounts.get(tenant);
    return chance(30)
        ? creation(pick(live))
        : live.size() > 6
            ? command("m.account.delete", live.remove(0))
            : creation(newAccount(tenant));
  }

  private ObjectNode creation(String id) {
    ObjectNode command = command("m.account.create", id);
    command.withObjectProperty("payload").put("pool", "p" + random.nextInt(2));
    return command;
  }

  private ObjectNode accountCommand(String tenant, String action) {
    List<String> live = accounts.get(tenant);

    ObjectNode command = command("m.account." + action, pick(live));
    ObjectNode payload = command.withObjectProperty("payload");
    int amount = random.nextInt(1, 30);
    switch (action) {
      case "update" -> payload.put("tag", "t" + random.nextInt(5));
      case "funds.deposit" -> payload.put("amount", amount);
      case "funds.transfer" -> payload.put("amount", amount).put("to", pick(live));
      case "funds.payOut" -> payload.put("amount", amount / 2).put("slip", name("s"));
      case "funds.arm" -> payload.put("slip", name("s"));
      default -> {}
    }
    return chance(4) ? command.put("ifVersion", random.nextInt(1, 6)) : command;
  }

  private SendRequest deployment() {
    ObjectNode request = admission("");
    return ask(
        Kind.DEPLOY,
        "",
        request
            .put("limit", random.nextInt(20, 30))
            .put("wide", chance(50))
            .put("capped", chance(40)));
  }

  private ObjectNode admission(String subject) {
    ObjectNode request = Json.object().put("idempotencyKey", name("g"));
    int guess = admissions.getOrDefault(subject, 0);
    if (chance(30)) {
      return request.put("ifGeneration", guess + random.nextInt(2));
    }
    admissions.put(subject, guess + 1);
    return request;
  }

  private SendRequest ask(Kind kind, String tenant, ObjectNode request) {
    var ask = new SendRequest(node(), kind, tenant, request);
    if (request.has("idempotencyKey")) {
      keyed.add(ask);
    }
    return ask;
  }

  private static ObjectNode command(String action, String id) {
    return Json.object().put("action", action).put("id", id).set("payload", Json.object());
  }

  private String newAccount(String tenant) {
    String id = name("a");
    accounts.get(tenant).add(id);
    return id;
  }

  private SendRequest recent() {
    return keyed.get(Math.max(0, keyed.size() - 1 - random.nextInt(chance(50) ? 2 : 30)));
  }

  private String name(String prefix) {
    return prefix + ++names;
  }

  private int node() {
    return random.nextInt(SimulationRound.NODES_ON_POSTGRES);
  }

  private boolean chance(int percent) {
    return random.nextInt(100) < percent;
  }

  private <T> T pick(List<T> items) {
    return items.get(random.nextInt(items.size()));
  }
}
