package dev.docket.bench;

import static dev.docket.bench.DocketLedger.commit;
import static java.util.Objects.requireNonNull;

import dev.docket.action.ActionCommand;
import dev.docket.api.Docket;
import dev.docket.fixtures.SamplePrograms;
import dev.docket.jdbc.Location;
import dev.docket.query.QueryRequest;
import dev.docket.query.RunQuery;
import dev.docket.runtime.DocketRuntime;
import dev.docket.runtime.DocketSettings;
import dev.docket.source.ProgramSource;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * Whether an action slows as its instance's history or collections grow, and a page as it gets
 * deeper.
 */
final class GrowthBench {
  private static final int MANY = 100_000;
  private static final int ROWS = 1_000_000;
  private static final int CALLS = 300;
  private static final int PAGES = 30;

  private GrowthBench() {}

  static void run(LocalPostgres postgres) throws Exception {
    Measurements.table("Measure", "Small", "Large", "Ratio");
    // The ledger's limit on open accounts lists a customer's accounts, which no collection this
    // large allows.
    var program =
        ProgramSource.ofText(
            "ledger.yaml",
            SamplePrograms.text("ledger.yaml")
                .replace(
                    "input.owner.accounts.filter(a, a.status == 'open').size() < config.maxOpenAccounts",
                    "input.owner.accountCount < 1000000"));
    DocketSettings settings = DocketSettings.of(Location.url(postgres.newDatabase()));
    try (var docket = DocketRuntime.start(settings)) {
      docket.deployFile(program);
      Bench.note("writing 100,000 changes and 100,000 children");
      for (int size : List.of(100, MANY)) {
        commit(docket, List.of(customer("c" + size, "Customer")));
        bulk(docket, size, n -> account("c" + size, size + "-" + n));
        bulk(docket, size, n -> deposit(size + "-0"));
      }
      Measurements.compare(
          "An action on an instance with 100 or 100,000 changes",
          CALLS,
          () -> commit(docket, List.of(deposit("100-0"))),
          () -> commit(docket, List.of(deposit(MANY + "-0"))));
      Measurements.compare(
          "Changing one of 100 or 100,000 children under a sum",
          CALLS,
          () -> commit(docket, List.of(deposit("100-1"))),
          () -> commit(docket, List.of(deposit(MANY + "-1"))));
      var serial = new AtomicInteger();
      IntFunction<Measurements.Work> rename =
          size ->
              () ->
                  commit(
                      docket,
                      List.of(
                          ActionCommand.of(
                              "crm.customer.update",
                              "c" + size,
                              Map.of("name", "N" + serial.incrementAndGet()))));
      Measurements.compare("Changing their parent", CALLS, rename.apply(100), rename.apply(MANY));
    }
    try (var docket = DocketRuntime.start(settings.withCachedAggregates(1))) {
      Measurements.compare(
          "The first again, with the aggregate loaded each time",
          CALLS,
          () -> commit(docket, List.of(deposit("100-0"))),
          () -> commit(docket, List.of(deposit(MANY + "-0"))));
    }
    try (var docket =
        DocketRuntime.start(DocketSettings.of(Location.url(postgres.newDatabase())))) {
      docket.deployFile(SamplePrograms.ledger());
      Bench.note("writing a million rows");
      var random = new Random(1);
      bulk(docket, ROWS, n -> customer("c" + n, Long.toString(random.nextLong() >>> 1, 36)));
      postgres.checkpoint();
      var first = new Pager(docket);
      var deep = new Pager(docket);
      for (int skipped = 0; skipped < ROWS - 20_000; skipped += 500) {
        deep.next(500);
      }
      Measurements.compare(
          "A page of 50 of a million rows, at the start or the end",
          PAGES,
          () -> first.next(50),
          () -> deep.next(50));
    }
  }

  /**
   * Walks a projection in its default order. It asks for no page twice, so only the total comes
   * from the cache.
   */
  private static final class Pager {
    private final Docket docket;
    private String cursor;

    Pager(Docket docket) {
      this.docket = docket;
    }

    void next(int rows) {
      cursor =
          requireNonNull(
              docket
                  .call(
                      new RunQuery(
                          DocketLedger.TELLER,
                          QueryRequest.of("crm.customer", "list").limit(rows).after(cursor)))
                  .page()
                  .next());
    }
  }

  private static void bulk(Docket docket, int count, IntFunction<ActionCommand> command) {
    for (int from = 0; from < count; from += 500) {
      commit(docket, IntStream.range(from, Math.min(count, from + 500)).mapToObj(command).toList());
    }
  }

  private static ActionCommand customer(String id, String name) {
    return ActionCommand.of("crm.customer.create", id, Map.of("name", name));
  }

  private static ActionCommand account(String owner, String id) {
    return ActionCommand.of("bank.account.create", id, Map.of("number", id, "owner", owner));
  }

  private static ActionCommand deposit(String account) {
    return ActionCommand.of("bank.account.funds.deposit", account, Map.of("amount", "1.00"));
  }
}
