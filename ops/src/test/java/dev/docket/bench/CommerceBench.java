package dev.docket.bench;

import static dev.docket.bench.CommerceShop.CLERK;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.docket.action.ActionCommand;
import dev.docket.internal.json.Json;
import dev.docket.query.QueryRequest;
import dev.docket.query.RunQuery;
import dev.docket.value.Values;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The commerce sample from quote to cash. Each client makes one sale after another, and reads what
 * a clerk would between its five writes.
 */
final class CommerceBench {
  private static final int CLIENTS = 32;
  private static final int CUSTOMERS = 2_000;
  private static final Duration ROUND = Duration.ofSeconds(2);
  private static final Duration WARM_UP = Duration.ofSeconds(Long.getLong("warm", 60));
  private static final Pattern SUBJECT = Pattern.compile("Subject: Invoice (\\S+)");

  private final Map<String, CompletableFuture<Boolean>> mailed = new ConcurrentHashMap<>();
  private final Map<String, Queue<Long>> nanosByStep = new ConcurrentSkipListMap<>();
  private final LocalPostgres postgres;
  private final String database;

  private CommerceBench(LocalPostgres postgres, String database) {
    this.postgres = postgres;
    this.database = database;
  }

  static void run(LocalPostgres postgres) throws Exception {
    for (String database : List.of("postgres", "h2")) {
      for (boolean delivering : List.of(false, true)) {
        String setUp = database + (delivering ? "-mail" : "");
        if (List.of(System.getProperty("only", setUp).split(",")).contains(setUp)) {
          new CommerceBench(postgres, database).measure(delivering);
        }
      }
    }
  }

  private void measure(boolean delivering) throws Exception {
    String url = database.equals("h2") ? null : postgres.newDatabase();
    try (var shop = new CommerceShop(url, CUSTOMERS, this::onMail)) {
      if (delivering) {
        shop.docket.startDelivery();
      }
      Bench.note("warming up");
      sell(shop, delivering, WARM_UP);
      nanosByStep.clear();
      Bench.note("measuring");
      var rate = new Measurements();
      var java = new Measurements();
      var sql = new Measurements();
      for (int round = 0; round < Measurements.ROUNDS; round++) {
        CpuTime javaBefore = CpuTime.of(Stream.of(ProcessHandle.current()));
        CpuTime sqlBefore = postgres.cpuTime();
        long start = System.nanoTime();
        int sales = sell(shop, delivering, ROUND);
        rate.add(sales * 1e9 / (System.nanoTime() - start));
        java.add(CpuTime.of(Stream.of(ProcessHandle.current())).microsSince(javaBefore) / sales);
        sql.add(postgres.cpuTime().microsSince(sqlBefore) / sales);
      }
      System.out.println(
          Measurements.text(
              "%n%s, %s: %s sales a second, each with %.1f ms of Java and %.1f of PostgreSQL",
              database,
              delivering ? "each invoice printed and mailed" : "effects planned only",
              rate.spread("%,.0f"),
              java.median() / 1e3,
              sql.median() / 1e3));
      printSteps();
    }
  }

  private void printSteps() {
    Measurements.table("Step", "p50 ms", "p99 ms");
    nanosByStep.forEach(
        (step, nanos) -> {
          var own = new Measurements();
          own.add(new LoadGenerator.Round(0, nanos.stream().mapToLong(each -> each).toArray()));
          Measurements.row(
              step,
              Measurements.text("%.1f", own.percentileMs(50)),
              Measurements.text("%.1f", own.percentileMs(99)));
        });
  }

  /** Returns the number of sales. Those under way at the end are finished. */
  private int sell(CommerceShop shop, boolean delivering, Duration length) throws Exception {
    long deadline = System.nanoTime() + length.toNanos();
    Callable<Integer> client =
        () -> {
          int sales = 0;
          for (; System.nanoTime() - deadline < 0; sales++) {
            sale(shop, delivering);
          }
          return sales;
        };
    ExecutorService clients = Executors.newFixedThreadPool(CLIENTS);
    try {
      int sales = 0;
      for (Future<Integer> done : clients.invokeAll(Collections.nCopies(CLIENTS, client))) {
        sales += done.get();
      }
      return sales;
    } finally {
      clients.shutdown();
    }
  }

  private void sale(CommerceShop shop, boolean delivering) throws Exception {
    int serial = shop.serial();
    String order = "o" + serial;
    String customer = serial % 10 == 0 ? "new" + serial : shop.anyCustomer();
    if (serial % 10 == 0) {
      write(shop, "Add a customer, in one sale of ten", CommerceShop.newCustomer(customer));
    }
    read(shop, "Find the customer", "customers.customer", "'search': '%s'", customer + "@");
    write(shop, "Quote", shop.quote(order, customer));
    write(shop, "Accept", CommerceShop.accept(order));
    read(shop, "List the newest orders", "sales.order", "'page': {'limit': %s}", 20);
    write(shop, "Ship", CommerceShop.ship(order));
    Values invoice = write(shop, "Issue", CommerceShop.issue(order));
    if (delivering) {
      time("Wait for the mail", () -> mail(invoice.text("number")).get(1, TimeUnit.MINUTES));
    }
    read(
        shop,
        "List the customer's invoices",
        "billing.invoice",
        "'filter': {'field': 'customer', 'op': 'eq', 'value': '%s'}",
        customer);
    Values paid = write(shop, "Pay", CommerceShop.pay(order, invoice.text("total")));
    PlainAxonAccount.require(paid.decimal("due").signum() == 0, "An invoice is not settled");
  }

  private Values write(CommerceShop shop, String step, ActionCommand command) throws Exception {
    return time(step, () -> shop.commit(command)).results().get(0).output();
  }

  private void read(CommerceShop shop, String step, String entity, String members, Object value)
      throws Exception {
    var query = new RunQuery(CLERK, query(entity, "list", members.formatted(value)));
    PlainAxonAccount.require(
        !time(step, () -> shop.docket.call(query)).rows().isEmpty(), step + " found nothing");
  }

  /** The members are JSON, with single quotes. */
  static QueryRequest query(String entity, String projection, String members) {
    String json = "{'entity': '%s', 'projection': '%s', %s}".formatted(entity, projection, members);
    return QueryRequest.read(Json.parse(json.replace('\'', '"')));
  }

  private <T> T time(String step, Callable<T> work) throws Exception {
    long start = System.nanoTime();
    T answer = work.call();
    long nanos = System.nanoTime() - start;
    nanosByStep.computeIfAbsent(step, first -> new ConcurrentLinkedQueue<>()).add(nanos);
    return answer;
  }

  private void onMail(byte[] message) {
    Matcher subject = SUBJECT.matcher(new String(message, ISO_8859_1));
    if (subject.find()) {
      mail(subject.group(1)).complete(true);
    }
  }

  private CompletableFuture<Boolean> mail(String invoiceNumber) {
    return mailed.computeIfAbsent(invoiceNumber, number -> new CompletableFuture<>());
  }
}
