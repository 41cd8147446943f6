package dev.docket.simulation.checker;

import java.time.Instant;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * The reference model of one tenant's instances. It implements the rules of {@code pools.yaml}
 * independently.
 */
final class TenantModel {
  static final int CAP = 100;

  /** The schedule takes the accounts whose balance is below this. */
  private static final int LOW = 60;

  /** Each pool's version. */
  private final Map<String, Long> pools = new TreeMap<>();

  private final Map<String, Account> accounts = new TreeMap<>();
  private final Set<String> usedIds = new HashSet<>();

  /** By slip: the timers that must still fire, and the payments that must still return. */
  final Map<String, Timer> timers = new HashMap<>();

  final Set<String> payments = new HashSet<>();

  record Account(
      long version, String pool, String tag, int balance, boolean armed, int notices, int points) {
    Account with(String tag, int amount, boolean armed, int notice) {
      var same = new Account(version, pool, tag, balance + amount, armed, notices + notice, points);
      return same.equals(this) ? this : same.changed();
    }

    Account changed() {
      return new Account(version + 1, pool, tag, balance, armed, notices, points);
    }

    /** A migration makes no version. */
    Account migrated(int bonus) {
      return new Account(version, pool, tag, balance, armed, notices, points + balance + bonus);
    }

    Account plus(int amount) {
      return with(tag, amount, armed, 0);
    }
  }

  record Timer(String account, Instant due) {}

  /** A check said no, with the code as its message. */
  static final class Refusal extends Exception {
    Refusal(String code) {
      super(code, null, false, false);
    }
  }

  TenantModel copy() {
    var copy = new TenantModel();
    copy.pools.putAll(pools);
    copy.accounts.putAll(accounts);
    copy.usedIds.addAll(usedIds);
    copy.timers.putAll(timers);
    copy.payments.addAll(payments);
    return copy;
  }

  /** Returns the instance's version afterwards. */
  long run(JsonNode command, int limit, Instant now) throws Refusal {
    String action = command.path("action").asString();
    String id = command.path("id").asString();
    JsonNode input = command.path("payload");
    if (action.endsWith(".create")) {
      if (action.startsWith("m.pool")) {
        check(pools.putIfAbsent(id, 1L) == null, "UNIQUE_VIOLATION");
      } else {
        create(id, input.path("pool").asString(), input.path("tag").asString(""));
      }
      return 1;
    }
    if (action.equals("m.pool.erase")) {
      return pools.merge(id, 1L, Long::sum);
    }
    Account self = accounts.get(id);
    check(self != null, "NOT_FOUND");
    check(
        !input.has("to") || accounts.containsKey(input.path("to").asString()), "REFERENCE_MISSING");
    check(command.path("ifVersion").asLong(self.version()) == self.version(), "VERSION_CONFLICT");
    int amount = input.path("amount").asInt(0);
    String slip = input.path("slip").asString("");
    switch (action.substring(action.lastIndexOf('.') + 1)) {
      case "delete" -> {
        return accounts.remove(id).version() + 1;
      }
      case "update" -> {
        String tag = input.path("tag").asString();
        check(tag.equals(self.tag()) || isFree(tag), "UNIQUE_VIOLATION");
        accounts.put(id, self.with(tag, 0, self.armed(), 0));
      }
      // Each name is used once, so it is a change. ErasureChecker follows the names.
      case "sign" -> accounts.put(id, self.changed());
      case "accrue" -> accounts.put(id, self.plus(1));
      case "deposit" -> accounts.put(id, self.plus(amount));
      case "transfer" -> {
        check(amount <= limit, "RULE_FAILED");
        accounts.put(id, self.plus(-amount));
        accounts.compute(input.path("to").asString(), (to, payee) -> payee.plus(amount));
      }
      case "payOut" -> {
        accounts.put(id, self.plus(-amount));
        payments.add(slip);
      }
      case "arm" -> {
        accounts.put(id, self.with(self.tag(), 0, true, 0));
        timers.put(slip, new Timer(id, now.plusSeconds(60)));
      }
      case "disarm" -> accounts.put(id, self.with(self.tag(), 0, false, 0));
      case "settle", "refund", "expire" ->
          accounts.put(id, self.with(self.tag(), amount, self.armed(), 1));
      default ->
          throw new HistoryViolation("The log holds an action that the program lacks", command);
    }
    return accounts.get(id).version();
  }

  /** The end of an atomic unit: invariants, and then the timers' conditions. */
  void conclude(boolean capped) throws Refusal {
    check(
        accounts.values().stream().allMatch(account -> account.balance() >= 0)
            && !(capped && exceedsCap()),
        "INVARIANT_VIOLATED");
    timers
        .values()
        .removeIf(
            timer ->
                !accounts.containsKey(timer.account()) || !accounts.get(timer.account()).armed());
  }

  void migrate(int bonus) {
    accounts.replaceAll((id, account) -> account.migrated(bonus));
  }

  /** The accounts that meet the schedule's condition. */
  Set<String> low() {
    return accounts.keySet().stream()
        .filter(id -> accounts.get(id).balance() < LOW)
        .collect(Collectors.toCollection(TreeSet::new));
  }

  String poolOf(String account) {
    return accounts.get(account).pool();
  }

  /** Only an erasure gives a pool a new version. */
  boolean wasErased(String pool) {
    return pools.get(pool) > 1;
  }

  boolean exceedsCap() {
    return accounts.values().stream().anyMatch(account -> account.balance() > CAP);
  }

  /** What a query must show, in the form of {@link #shown}. */
  Set<String> rows(String entity) {
    Set<String> rows = new TreeSet<>();
    if (entity.equals("m.pool")) {
      pools.forEach(
          (pool, version) ->
              rows.add(
                  row(
                      pool,
                      version,
                      members(pool).count(),
                      members(pool).mapToInt(Account::balance).sum())));
    } else {
      accounts.forEach(
          (id, it) ->
              rows.add(
                  row(
                      id,
                      it.version(),
                      it.tag(),
                      it.balance(),
                      it.armed(),
                      it.notices(),
                      it.points())));
    }
    return rows;
  }

  static Set<String> shown(String entity, JsonNode rows) {
    List<String> fields =
        entity.equals("m.pool")
            ? List.of("id", "version", "members", "total")
            : List.of("id", "version", "tag", "balance", "armed", "notices", "points");
    return rows.valueStream()
        .map(
            row ->
                row(
                    fields.stream()
                        .map(field -> row.hasNonNull(field) ? row.get(field).asString() : "")
                        .toArray()))
        .collect(Collectors.toCollection(TreeSet::new));
  }

  private static String row(Object... values) {
    return Arrays.toString(values);
  }

  private void create(String id, String pool, String tag) throws Refusal {
    check(pools.containsKey(pool), "REFERENCE_MISSING");
    check(members(pool).count() < 4, "RULE_FAILED");
    check(usedIds.add(id) && (tag.isEmpty() || isFree(tag)), "UNIQUE_VIOLATION");
    accounts.put(id, new Account(1, pool, tag, 50, false, 0, 0));
  }

  private Stream<Account> members(String pool) {
    return accounts.values().stream().filter(account -> account.pool().equals(pool));
  }

  private boolean isFree(String tag) {
    return accounts.values().stream().noneMatch(account -> account.tag().equals(tag));
  }

  private static void check(boolean passes, String code) throws Refusal {
    if (!passes) {
      throw new Refusal(code);
    }
  }
}
