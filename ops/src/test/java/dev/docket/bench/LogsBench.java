package dev.docket.bench;

import static dev.docket.bench.Measurements.row;
import static dev.docket.bench.Measurements.table;
import static dev.docket.bench.Measurements.text;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Throughput and processor time as logs and tenants are added, on one PostgreSQL server. */
final class LogsBench {

  /** Rounds count requests, so that a slow machine warms up as far as a fast one. */
  private static final int ROUND = Integer.getInteger("requests", 10_000);

  private static final int MANY_TENANTS = Integer.getInteger("tenants", 10_000);
  private static final int SLOW_ROUND_PER_CLIENT = 100;
  private static final int ACCOUNTS_PER_LOG = 200;
  private static final int TENANTS_PER_LOG = 2;

  /** A set-up under a number of clients. */
  private record Side(TenantLedgers ledgers, int clients) {}

  /** Processor time for a request, and for transfers how many shared a commit. */
  private record Cost(Measurements micros, Measurements perCommit) {}

  private LogsBench() {}

  static void run(LocalPostgres postgres) throws Exception {
    String only = System.getProperty("only", "slow,logs,tenants");
    try (var warmUp = spread(postgres, 2)) {
      warmUp.transfer(64, 6 * ROUND);
      warmUp.transfer(4, ROUND / 4);
      warmUp.query(3 * ROUND);
    }
    if (only.contains("slow")) {
      slowCommits(postgres);
    }
    if (only.contains("logs")) {
      logs(postgres);
    }
    if (only.contains("tenants")) {
      tenants(postgres);
    }
  }

  private static TenantLedgers spread(LocalPostgres postgres, int logs) throws Exception {
    return new TenantLedgers(postgres, logs, logs * TENANTS_PER_LOG, logs * ACCOUNTS_PER_LOG);
  }

  private static void slowCommits(LocalPostgres postgres) throws Exception {
    table("Transfers a second, commits slowed to 5 ms", "1 log", "4 logs", "Ratio");
    try (var one = spread(postgres, 1);
        var four = spread(postgres, 4)) {
      one.slowCommits();
      four.slowCommits();
      throughput("1 client for each log", new Side(one, 1), new Side(four, 4));
      throughput("8 clients for each log", new Side(one, 8), new Side(four, 32));
      throughput("32 clients for each log", new Side(one, 32), new Side(four, 128));
      throughput("32 clients in all", new Side(one, 32), new Side(four, 32));
    }
  }

  private static void throughput(String label, Side... sides) throws Exception {
    var rates = List.of(new Measurements(), new Measurements());
    for (int round = 0; round < 3; round++) {
      for (int i = 0; i < 2; i++) {
        int clients = sides[i].clients();
        rates
            .get(i)
            .add(sides[i].ledgers().transfer(clients, clients * SLOW_ROUND_PER_CLIENT).perSecond());
      }
    }
    print(label, rates.get(0), rates.get(1));
  }

  /** Each set-up runs alone, so that it pays for its own idle work and no other's. */
  private static void logs(LocalPostgres postgres) throws Exception {
    table("Processor µs a request, node and PostgreSQL", "1 log", "16 logs", "Ratio");
    Map<Integer, Cost> one = new HashMap<>();
    Map<Integer, Cost> sixteen = new HashMap<>();
    try (var ledgers = spread(postgres, 1)) {
      for (int clients : List.of(2, 32, 512, 0)) {
        one.put(clients, cost(ledgers, clients));
      }
    }
    String footprint;
    try (var ledgers = spread(postgres, 16)) {
      for (int clients : List.of(32, 512, 0)) {
        sixteen.put(clients, cost(ledgers, clients));
      }
      footprint = ledgers.footprint();
    }
    printTransfers("32 clients for each log", one.get(32), sixteen.get(512));
    printTransfers("2 clients for each log", one.get(2), sixteen.get(32));
    printTransfers("512 clients in all", one.get(512), sixteen.get(512));
    printTransfers("32 clients in all", one.get(32), sixteen.get(32));
    print("Query of one account, 4 clients in all", one.get(0).micros(), sixteen.get(0).micros());
    System.out.println("\nWith 16 logs: " + footprint);
  }

  private static void tenants(LocalPostgres postgres) throws Exception {
    table(
        text("Processor µs a request, %,d accounts on 2 logs", 2 * MANY_TENANTS),
        "10 tenants",
        text("%,d tenants", MANY_TENANTS),
        "Ratio");
    List<Cost> transfers = new ArrayList<>();
    List<Measurements> queries = new ArrayList<>();
    List<TenantLedgers.Round> placing = new ArrayList<>();
    for (int tenants : List.of(10, MANY_TENANTS)) {
      try (var ledgers = new TenantLedgers(postgres, 2, tenants, 2 * MANY_TENANTS)) {
        placing.add(ledgers.placing());
        ledgers.queryEachTenant();
        transfers.add(cost(ledgers, 64));
        queries.add(cost(ledgers, 0).micros());
      }
    }
    printTransfers("64 clients", transfers.get(0), transfers.get(1));
    print("Query of one account, 4 clients", queries.get(0), queries.get(1));
    System.out.println(
        text(
            "%nPlacing %,d tenants: %,.0f a second, and %,.0f processor µs each.",
            MANY_TENANTS, placing.get(1).perSecond(), placing.get(1).processorMicros()));
  }

  /** Of transfers from some clients, or with none of queries. */
  private static Cost cost(TenantLedgers ledgers, int clients) throws Exception {
    var cost = new Cost(new Measurements(), new Measurements());
    for (int round = -1; round < 3; round++) {
      TenantLedgers.Round done =
          clients == 0
              ? ledgers.query(ROUND / 2)
              : ledgers.transfer(clients, Math.min(ROUND, clients * 1_000));
      if (round >= 0) {
        cost.micros().add(done.processorMicros());
        cost.perCommit().add(done.perCommit());
      }
    }
    return cost;
  }

  private static void printTransfers(String clients, Cost few, Cost many) {
    print(
        text(
            "Transfer, %s (%.1f and %.1f to a commit)",
            clients, few.perCommit().median(), many.perCommit().median()),
        few.micros(),
        many.micros());
  }

  private static void print(String label, Measurements few, Measurements many) {
    row(
        label,
        few.spread("%,.0f"),
        many.spread("%,.0f"),
        text("%.2f×", many.median() / few.median()));
  }
}
