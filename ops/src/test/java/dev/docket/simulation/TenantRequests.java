package dev.docket.simulation;

import dev.docket.internal.json.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/** Makes up one tenant's requests. They use few ids, tags and keys, so that they collide. */
public final class TenantRequests {
  public static final List<String> PLAIN =
      List.of("update", "funds.deposit", "funds.transfer", "funds.transfer");
  public static final List<String> WITH_EFFECTS =
      List.of("funds.payOut", "funds.payOut", "funds.arm", "funds.disarm");

  public final String tenant;
  private final Choices choices;
  private final List<String> accounts = new ArrayList<>();
  private final List<String> keys = new ArrayList<>();
  private int created;
  private int graphs;

  public TenantRequests(Choices choices) {
    this.choices = choices;
    tenant = choices.name("tenant");
  }

  /** Every tenant has the same ids, so a leak between two would show. */
  public ObjectNode opening() {
    ObjectNode request = request(command("m.pool.create", "p0"), command("m.pool.create", "p1"));
    for (int i = 0; i < 4; i++) {
      request.withArrayProperty("commands").add(creation(newAccount()));
    }
    return request.put("idempotencyKey", choices.name("k"));
  }

  /** Leaves later histories' deployments and firings nothing of the tenant's. */
  static ObjectNode closing(Stream<String> accounts) {
    return request(accounts.map(id -> command("m.account.delete", id)).toArray(ObjectNode[]::new))
        .put("idempotencyKey", "closing");
  }

  public ObjectNode execution(List<String> actions) {
    if (choices.chance(12)) {
      return mayKey(request(turnover()));
    }
    ObjectNode request = request(accountCommand(choices.pick(actions)));
    if (choices.chance(30)) {
      for (int more = choices.nextInt(1, 3); more > 0; more--) {
        request.withArrayProperty("commands").add(accountCommand(choices.pick(actions)));
      }
      if (choices.chance(60)) {
        request.put("atomicity", "command");
      }
    }
    return mayKey(request);
  }

  /** Gives an account a personal value. */
  public ObjectNode signing() {
    ObjectNode command = command("m.account.identity.sign", choices.pick(accounts));
    command.withObjectProperty("payload").put("holder", choices.name("holder-") + "-name");
    return mayKey(request(command));
  }

  public ObjectNode erasure() {
    return mayKey(request(command("m.pool.erase", "p" + choices.nextInt(2))));
  }

  public static ObjectNode query(String entity) {
    return Json.object().put("entity", entity).put("projection", "list");
  }

  public ObjectNode graph() {
    ObjectNode request = Json.object().put("idempotencyKey", choices.name("g"));
    if (choices.chance(30)) {
      return request.put("ifGeneration", graphs + choices.nextInt(2));
    }
    graphs++;
    return request;
  }

  private ObjectNode mayKey(ObjectNode request) {
    if (choices.chance(75)) {
      keys.add(choices.chance(5) && !keys.isEmpty() ? choices.pick(keys) : choices.name("k"));
      request.put("idempotencyKey", keys.get(keys.size() - 1));
    }
    return request;
  }

  /** An id that comes up twice makes good a creation that was refused. */
  private ObjectNode turnover() {
    return choices.chance(20)
        ? creation(choices.pick(accounts))
        : accounts.size() > 3 && choices.chance(30)
            ? command("m.account.delete", accounts.remove(0))
            : creation(newAccount());
  }

  private ObjectNode creation(String id) {
    ObjectNode command = command("m.account.create", id);
    command.withObjectProperty("payload").put("pool", "p" + choices.nextInt(2));
    return command;
  }

  private ObjectNode accountCommand(String action) {
    ObjectNode command = command("m.account." + action, choices.pick(accounts));
    ObjectNode payload = command.withObjectProperty("payload");
    int amount = choices.nextInt(1, 45);
    switch (action) {
      case "update" -> payload.put("tag", "t" + choices.nextInt(3));
      case "funds.deposit" -> payload.put("amount", amount);
      case "funds.transfer" -> payload.put("amount", amount).put("to", choices.pick(accounts));
      case "funds.payOut" -> payload.put("amount", amount / 2).put("slip", choices.name("s"));
      case "funds.arm" -> payload.put("slip", choices.name("s"));
      default -> {}
    }
    return choices.chance(5) ? command.put("ifVersion", choices.nextInt(1, 4)) : command;
  }

  private String newAccount() {
    accounts.add("a" + ++created);
    return "a" + created;
  }

  private static ObjectNode request(ObjectNode... commands) {
    ObjectNode request = Json.object();
    request.putArray("commands").addAll(List.of(commands));
    return request;
  }

  private static ObjectNode command(String action, String id) {
    return Json.object().put("action", action).put("id", id).set("payload", Json.object());
  }
}
