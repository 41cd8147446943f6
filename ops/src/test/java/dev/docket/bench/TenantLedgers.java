package dev.docket.bench;

import dev.docket.action.ActionCommand;
import dev.docket.action.ActionRequest;
import dev.docket.action.ExecuteActions;
import dev.docket.fixtures.SamplePrograms;
import dev.docket.identity.Actor;
import dev.docket.internal.assembly.DocketAssembly;
import dev.docket.jdbc.Location;
import dev.docket.query.Filter;
import dev.docket.query.Operator;
import dev.docket.query.QueryRequest;
import dev.docket.query.RunQuery;
import dev.docket.runtime.DocketSettings;
import java.lang.management.ManagementFactory;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One node with the ledger on some logs, whose tenants share the accounts evenly. */
final class TenantLedgers implements AutoCloseable {

  private static final int SEEDING_THREADS = 32;
  private static final int QUERY_THREADS = 4;

  /** It runs inside each commit that moves the head, and holds up no other database. */
  private static final String SLOW_COMMITS =
      """
      create function slow() returns trigger language plpgsql
        as 'begin perform pg_sleep(0.005); return null; end';
      create constraint trigger slow after update on docket_head
        deferrable initially deferred for each row execute function slow()""";

  private final LocalPostgres postgres;
  private final List<String> urls = new ArrayList<>();
  private final DocketAssembly docket;
  private final int tenants;
  private final int accountsPerTenant;
  private final SplittableRandom seeds = new SplittableRandom(1);
  private final LongAdder commits = new LongAdder();
  private final Round placing;

  /** {@code processorMicros} is for one request, in this process and the server's together. */
  record Round(double perSecond, double processorMicros, double perCommit) {}

  TenantLedgers(LocalPostgres postgres, int logs, int tenants, int accounts) throws Exception {
    this.postgres = postgres;
    this.tenants = tenants;
    accountsPerTenant = accounts / tenants;
    Stream.generate(postgres::newDatabase).limit(logs).forEach(urls::add);
    DocketSettings settings = DocketSettings.of(Location.url(urls.get(0)));
    for (int log = 1; log < logs; log++) {
      settings = settings.withLog("log" + log, Location.url(urls.get(log)));
    }
    docket = DocketAssembly.start(settings);
    docket.deployFile(SamplePrograms.ledger());
    docket.startDelivery();
    List<String> names = docket.logs().names();
    docket
        .logs()
        .all()
        .forEach(log -> log.engine().sequencer().afterBatch(size -> commits.increment()));
    IntConsumer place = tenant -> docket.directory().place("t" + tenant, names.get(tenant % logs));
    placing = measure(tenants, () -> inParallel(tenants, place));
    inParallel(accounts, account -> open(account % tenants, account / tenants));
    postgres.checkpoint();
  }

  /** What it took to place the tenants, which no later round includes. */
  Round placing() {
    return placing;
  }

  private static Actor teller(int tenant) {
    return Actor.of("tess", "t" + tenant, "teller");
  }

  private void open(int tenant, int number) {
    String owner = BenchmarkLedger.owner(number);
    String account = BenchmarkLedger.account(number);
    var request =
        ActionRequest.of(
            ActionCommand.of("crm.customer.create", owner, Map.of("name", "Customer " + number)),
            ActionCommand.of(
                "bank.account.create", account, Map.of("number", "N-" + number, "owner", owner)),
            ActionCommand.of("bank.account.funds.deposit", account, Map.of("amount", 1_000_000)));
    DocketLedger.committed(docket.call(new ExecuteActions(teller(tenant), request)));
  }

  void slowCommits() throws SQLException {
    for (String url : urls) {
      try (Connection connection = DriverManager.getConnection(url)) {
        connection.createStatement().execute(SLOW_COMMITS);
      }
    }
  }

  /** Each client keeps to the tenants of one log, and sends again when it has its answer. */
  Round transfer(int clients, int requests) throws Exception {
    var left = new AtomicInteger(requests - clients);
    return measure(
        requests,
        () -> {
          List<CompletableFuture<Boolean>> ends = new ArrayList<>();
          for (int client = 0; client < clients; client++) {
            ends.add(new CompletableFuture<>());
            transfer(client % urls.size(), seeds.split(), left, ends.get(client));
          }
          ends.forEach(CompletableFuture::join);
        });
  }

  private void transfer(
      int log, SplittableRandom random, AtomicInteger left, CompletableFuture<Boolean> end) {
    int tenant = log + urls.size() * random.nextInt(tenants / urls.size());
    int from = random.nextInt(accountsPerTenant);
    int to = (from + 1 + random.nextInt(accountsPerTenant - 1)) % accountsPerTenant;
    var command =
        ActionCommand.of(
            "bank.account.funds.transfer",
            BenchmarkLedger.account(from),
            Map.of("to", BenchmarkLedger.account(to), "amount", "1.00"));
    String key = new UUID(random.nextLong(), random.nextLong()).toString();
    var unused =
        docket
            .submit(new ExecuteActions(teller(tenant), ActionRequest.of(command).withKey(key)))
            .thenApply(DocketLedger::committed)
            .whenComplete(
                (record, failure) -> {
                  if (failure != null) {
                    end.completeExceptionally(failure);
                  } else if (left.decrementAndGet() >= 0) {
                    transfer(log, random, left, end);
                  } else {
                    end.complete(true);
                  }
                });
  }

  Round query(int requests) throws Exception {
    var left = new AtomicInteger(requests);
    long seed = seeds.nextLong();
    return measure(
        requests,
        () ->
            inParallel(
                QUERY_THREADS,
                client -> {
                  var random = new SplittableRandom(seed + client);
                  while (left.decrementAndGet() >= 0) {
                    query(
                        random.nextInt(tenants),
                        random.nextInt(accountsPerTenant),
                        random.nextInt(1 << 30));
                  }
                }));
  }

  /** A node's first read for a tenant looks up whether the log holds it. */
  void queryEachTenant() throws Exception {
    inParallel(
        QUERY_THREADS,
        first ->
            IntStream.range(0, tenants)
                .filter(tenant -> tenant % QUERY_THREADS == first)
                .forEach(tenant -> query(tenant, 0, 0)));
  }

  /** The salt keeps the answer out of the query cache. */
  private void query(int tenant, int account, int salt) {
    QueryRequest request =
        QueryRequest.of("bank.account", "list")
            .where(
                Filter.test(
                    "id", Operator.IN, List.of(BenchmarkLedger.account(account), "none" + salt)));
    if (docket.call(new RunQuery(teller(tenant), request)).total() != 1) {
      throw new IllegalStateException("A tenant lacks its account");
    }
  }

  String footprint() throws Exception {
    Round idle = measure(3, () -> Thread.sleep(3_000));
    try (Connection connection = DriverManager.getConnection(urls.get(0));
        ResultSet count =
            connection
                .createStatement()
                .executeQuery(
                    "select count(*) from pg_stat_activity where application_name = 'docket'")) {
      count.next();
      return Measurements.text(
          "%d connections, %d threads, and %.0f%% of a core when idle.",
          count.getInt(1),
          ManagementFactory.getThreadMXBean().getThreadCount(),
          idle.processorMicros() / 1e4);
    }
  }

  private Round measure(int requests, Measurements.Work load) throws Exception {
    CpuTime server = postgres.cpuTime();
    CpuTime own = CpuTime.of(Stream.of(ProcessHandle.current()));
    commits.reset();
    long start = System.nanoTime();
    load.run();
    double seconds = (System.nanoTime() - start) / 1e9;
    double micros =
        CpuTime.of(Stream.of(ProcessHandle.current())).microsSince(own)
            + postgres.cpuTime().microsSince(server);
    return new Round(requests / seconds, micros / requests, (double) requests / commits.sum());
  }

  private static void inParallel(int count, IntConsumer work) throws Exception {
    ExecutorService threads = Executors.newFixedThreadPool(SEEDING_THREADS);
    try {
      List<Callable<Object>> tasks =
          IntStream.range(0, count)
              .mapToObj(i -> Executors.callable(() -> work.accept(i)))
              .toList();
      for (Future<Object> task : threads.invokeAll(tasks)) {
        task.get();
      }
    } finally {
      threads.shutdown();
    }
  }

  @Override
  public void close() {
    docket.close();
  }
}
