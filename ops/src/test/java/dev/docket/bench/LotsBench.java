package dev.docket.bench;

import static dev.docket.bench.PlainAxonAccount.require;

import dev.docket.action.ActionCommand;
import dev.docket.action.ActionRecord;
import dev.docket.action.ActionRequest;
import dev.docket.action.ExecuteActions;
import dev.docket.action.PlanActions;
import dev.docket.deployment.ApplyDeployment;
import dev.docket.identity.Actor;
import dev.docket.identity.Roles;
import dev.docket.internal.json.Json;
import dev.docket.jdbc.Location;
import dev.docket.query.Filter;
import dev.docket.query.Include;
import dev.docket.query.Operator;
import dev.docket.query.QueryRequest;
import dev.docket.query.RunQuery;
import dev.docket.runtime.DocketRuntime;
import dev.docket.runtime.DocketSettings;
import dev.docket.value.AnyValue;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.springframework.util.FileSystemUtils;
import tools.jackson.databind.JsonNode;

/** Times taking from the oldest lots, and a lookup, among 1,000 lots and among 100,000. */
final class LotsBench {

  private static final int LOTS = Integer.getInteger("lots", 100_000);
  private static final int CALLS = 20;
  private static final int LOTS_PER_REQUEST = 500;

  /** Enough for every take, each of which empties two lots. */
  private static final int SPARE_LOTS = 2 * 2 * CALLS * (Measurements.ROUNDS + 1);

  private static final int BURST = 200;
  private static final Actor CLERK = Actor.of("cleo", "bench", "clerk", Roles.ADMIN, Roles.AUDITOR);
  private static final String PROGRAM =
      """
      blueprint: stock
      roles: [clerk]
      modules:
        s:
          entities:
            product:
              facets:
                identity:
                  fields:
                    open: {type: collection, of: lot, by: product, where: item.left > 0, sort: [receivedOn]}
                    oldest: {type: date, min: open.receivedOn}
                  actions:
                    create: {roles: [clerk]}
                    echo: {roles: [clerk], input: {code: {type: string}}, output: {code: input.code}}
                    find:
                      roles: [clerk]
                      input: {code: {type: string}}
                      output: {left: "lookup('lot', {'code': input.code}).left"}
              projections:
                list: {roles: [clerk], fields: [oldest]}
            lot:
              facets:
                identity:
                  fields:
                    product: {type: ref, to: product}
                    code: {type: string, unique: true}
                    receivedOn: {type: date}
                    quantity: {type: integer}
                    picks: {type: collection, of: pick, by: lot}
                    picked: {type: integer, sum: picks.quantity}
                    left: {type: integer, derive: self.quantity - self.picked}
                  actions: {create: {roles: [clerk]}}
              projections:
                list: {roles: [clerk], fields: [product, receivedOn, left]}
            line:
              facets:
                identity:
                  fields:
                    product: {type: ref, to: product}
                    quantity: {type: integer}
                    picks: {type: collection, of: pick, by: line}
                    picked: {type: integer, sum: picks.quantity}
                  invariants: {filled: {check: self.picked == self.quantity}}
                  actions:
                    create:
                      roles: [clerk]
                      then:
                        - each: self.product.open
                          as: lot
                          while: self.picked < self.quantity
                          action: pick.create
                          payload: {line: self, lot: lot, quantity: "min(lot.left, self.quantity - self.picked)"}
            pick:
              facets:
                identity:
                  fields:
                    line: {type: ref, to: line}
                    lot: {type: ref, to: lot}
                    quantity: {type: integer}
      """;

  private LotsBench() {}

  static void run(LocalPostgres postgres) throws Exception {
    Path work = Files.createTempDirectory("docket-bench-");
    try {
      Measurements.table(
          "Lots", Measurements.text("%,d", LOTS / 100), Measurements.text("%,d", LOTS), "Ratio");
      String only = System.getProperty("only", "");
      if (!only.equals("h2")) {
        compare(
            "PostgreSQL",
            Location.url(postgres.newDatabase()),
            Location.url(postgres.newDatabase()));
      }
      if (!only.equals("postgres")) {
        compare("H2", Location.folder(work.resolve("few")), Location.folder(work.resolve("many")));
      }
    } finally {
      FileSystemUtils.deleteRecursively(work);
    }
  }

  private static void compare(String database, Location small, Location large) throws Exception {
    try (var few = new Stock(small, LOTS / 100);
        var many = new Stock(large, LOTS)) {
      Map<String, Consumer<Stock>> calls = new LinkedHashMap<>();
      calls.put("a take, the other lots used up", stock -> stock.send(take("used")));
      calls.put("a take, the other lots open", stock -> stock.send(take("open")));
      calls.put(
          "its plan",
          stock ->
              require(
                  stock.docket.call(new PlanActions(CLERK, ActionRequest.of(take("open")))).ok(),
                  "A plan was refused"));
      calls.put("a query that includes the open lots", Stock::include);
      calls.put("a request with no lookup", stock -> stock.send(stock.ask("echo", 1)));
      calls.put("a lookup, repeated", stock -> stock.send(stock.ask("find", 1)));
      calls.put("a lookup of any key", stock -> stock.send(stock.ask("find", stock.lots)));
      calls.put(BURST + " requests at once, no lookup", stock -> stock.burst("echo"));
      calls.put(BURST + " at once, looking up 50 keys", stock -> stock.burst("find"));
      for (var call : calls.entrySet()) {
        Measurements.compare(
            database + ", " + call.getKey(),
            CALLS,
            () -> call.getValue().accept(few),
            () -> call.getValue().accept(many));
      }
    }
  }

  private static ActionCommand take(String product) {
    return ActionCommand.of("s.line.create", null, Map.of("product", product, "quantity", 10));
  }

  /** Two products with that many lots each: used up in one, and still open in the other. */
  private static final class Stock implements AutoCloseable {
    private final DocketRuntime docket;
    private final int lots;
    private final Random random = new Random(1);

    Stock(Location location, int lots) {
      this.lots = lots;
      docket = DocketRuntime.start(DocketSettings.of(location));
      docket.call(ApplyDeployment.of(CLERK, PROGRAM, "first"));
      Bench.note("receiving " + 2 * lots + " lots");
      for (String product : List.of("used", "open")) {
        send(ActionCommand.of("s.product.create", product, Map.of()));
        for (int from = 0; from < lots + SPARE_LOTS; from += LOTS_PER_REQUEST) {
          send(
              IntStream.range(from, Math.min(lots + SPARE_LOTS, from + LOTS_PER_REQUEST))
                  .mapToObj(n -> lot(product, n, n < lots && product.equals("used") ? 0 : 5))
                  .toArray(ActionCommand[]::new));
        }
      }
    }

    private static ActionCommand lot(String product, int number, int quantity) {
      String day = LocalDate.ofEpochDay(number).toString();
      return ActionCommand.of(
          "s.lot.create",
          null,
          Map.of(
              "product",
              product,
              "code",
              product + number,
              "receivedOn",
              day,
              "quantity",
              quantity));
    }

    ActionCommand ask(String action, int keys) {
      return ActionCommand.of(
          "s.product.identity." + action, "open", Map.of("code", "open" + random.nextInt(keys)));
    }

    void send(ActionCommand... commands) {
      requireCommitted(docket.call(new ExecuteActions(CLERK, ActionRequest.of(commands))));
    }

    void burst(String action) {
      Stream.generate(
              () -> docket.submit(new ExecuteActions(CLERK, ActionRequest.of(ask(action, 50)))))
          .limit(BURST)
          .toList()
          .forEach(answer -> requireCommitted(answer.join()));
    }

    /** Each has a filter of its own, so that no answer comes from the cache. */
    void include() {
      Filter any = new Filter.Test("left", Operator.GT, AnyValue.of(-random.nextInt(1 << 30)));
      QueryRequest query =
          QueryRequest.of("s.product", "list")
              .where(
                  new Filter.And(
                      List.of(
                          new Filter.Test("id", Operator.EQ, AnyValue.of("used")),
                          Filter.any("open", "list", any))))
              .including(Include.of("open", "list").where(any).limit(5));
      JsonNode page = Json.tree(docket.call(new RunQuery(CLERK, query)));
      require(page.at("/rows/0/open/rows").size() == 5, "A page lacks its lots");
    }

    private static void requireCommitted(ActionRecord record) {
      require(record.error() == null, "A request was refused: " + record.error());
    }

    @Override
    public void close() {
      docket.close();
    }
  }
}
