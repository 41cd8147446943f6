package dev.docket.faults;

import dev.docket.fixtures.SamplePrograms;
import dev.docket.internal.json.Json;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import tools.jackson.databind.JsonNode;

/** The sample ledger's requests. Its accounts are so rich that no transfer is ever refused. */
final class LedgerRequests {
  static final int ACCOUNTS = 12;
  static final long OPENING_BALANCE = 1_000_000_000;
  static final String BALANCES = "{\"entity\": \"bank.account\", \"projection\": \"list\"}";

  private LedgerRequests() {}

  record Transfer(String key, int from, int to, int amount) {
    static Transfer random(Random random) {
      int from = random.nextInt(ACCOUNTS);
      return new Transfer(
          UUID.randomUUID().toString(),
          from,
          (from + random.nextInt(1, ACCOUNTS)) % ACCOUNTS,
          random.nextInt(1, 1_000));
    }

    String request() {
      return Json.text(
          Map.of(
              "idempotencyKey",
              key,
              "commands",
              List.of(
                  command(
                      "bank.account.funds.transfer",
                      from,
                      Map.of("to", String.valueOf(to), "amount", amount)))));
    }
  }

  /** The sample, with customers' names personal. A transfer's seed holds those of its parties. */
  static String program() {
    return SamplePrograms.text("ledger.yaml")
        .replace("label: Full name,", "label: Full name, personal: true,")
        .replace(
            "delete: {roles: [manager]}",
            "delete: {roles: [manager]}\n              erase: {roles: [manager]}");
  }

  static String openingName(int customer) {
    return "Customer " + customer + ".";
  }

  /** A request of one command for a customer, under a new key. */
  static String forCustomer(String action, int id, Map<String, Object> payload) {
    return Json.text(
        Map.of(
            "idempotencyKey",
            UUID.randomUUID().toString(),
            "commands",
            List.of(command("crm.customer." + action, id, payload))));
  }

  static void open(ServerProcess node) {
    List<Object> commands = new ArrayList<>();
    for (int id = 0; id < ACCOUNTS; id++) {
      commands.add(command("crm.customer.create", id, Map.of("name", openingName(id))));
      commands.add(
          command(
              "bank.account.create", id, Map.of("number", "N" + id, "owner", String.valueOf(id))));
      commands.add(command("bank.account.funds.deposit", id, Map.of("amount", OPENING_BALANCE)));
    }
    node.post("/actions/execute", Json.text(Map.of("commands", commands)));
  }

  /** By account, from the answer to {@link #BALANCES}. */
  static long[] balances(JsonNode page) {
    long[] balances = new long[ACCOUNTS];
    page.path("rows")
        .forEach(
            row ->
                balances[Integer.parseInt(row.path("id").asString())] =
                    new BigDecimal(row.path("balance").asString()).longValueExact());
    return balances;
  }

  static boolean isWhole(JsonNode page) {
    return Arrays.stream(balances(page)).sum() == ACCOUNTS * OPENING_BALANCE;
  }

  private static Map<String, Object> command(String action, int id, Map<String, Object> payload) {
    return Map.of("action", action, "id", String.valueOf(id), "payload", payload);
  }
}
