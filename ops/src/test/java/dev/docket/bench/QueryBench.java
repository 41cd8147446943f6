package dev.docket.bench;

import static dev.docket.bench.SalesTables.INVOICES;

import dev.docket.internal.deployment.Program;
import dev.docket.internal.json.Json;
import dev.docket.internal.projection.engine.ReadSnapshot;
import dev.docket.internal.projection.query.check.AuthorizedProjection;
import dev.docket.internal.projection.query.check.QueryChecker;
import dev.docket.internal.projection.query.check.QuerySchema;
import dev.docket.jdbc.Location;
import dev.docket.query.Filter;
import dev.docket.query.Operator;
import dev.docket.query.QueryRecord;
import dev.docket.query.QueryRequest;
import dev.docket.query.Sort;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.springframework.util.FileSystemUtils;

/**
 * Whether a page of 100 rows, or a search, slows as its table grows tenfold. The {@link
 * ReportBench} then runs on the larger table.
 */
final class QueryBench {
  /** {@code -Dshrink=10} runs at a tenth of the sizes. */
  private static final int SHRINK = Integer.getInteger("shrink", 1);

  private static final int CALLS = 40;

  /** It reads a third of the rows, so one call is enough for a round. */
  private static final String COUNTED = "The same with its exact `total`";

  private QueryBench() {}

  static void run(LocalPostgres postgres) throws Exception {
    String only = System.getProperty("only", "h2,postgres");
    if (only.contains("h2")) {
      Path work = Files.createTempDirectory("docket-bench-");
      try {
        run(
            "H2",
            200_000 / SHRINK,
            new Location.Folder(work.resolve("small")),
            new Location.Folder(work.resolve("large")));
      } finally {
        FileSystemUtils.deleteRecursively(work);
      }
    }
    if (only.contains("postgres")) {
      run(
          "PostgreSQL",
          1_000_000 / SHRINK,
          Location.url(postgres.newDatabase()),
          Location.url(postgres.newDatabase()));
    }
  }

  private static void run(String name, int rows, Location forSmall, Location forLarge)
      throws Exception {
    try (var small = new SalesTables(forSmall, rows / 10);
        var large = new SalesTables(forLarge, rows)) {
      Measurements.table(
          name,
          Measurements.text("%,d rows", rows / 10),
          Measurements.text("%,d rows", rows),
          "Ratio");
      for (var measure : measures().entrySet()) {
        QueryRequest onSmall = measure.getValue().apply(small);
        QueryRequest onLarge = measure.getValue().apply(large);
        Measurements.compare(
            measure.getKey(),
            measure.getKey().equals(COUNTED) ? 1 : CALLS,
            () -> requireRows(small, onSmall),
            () -> requireRows(large, onLarge));
      }
      ReportBench.run(Measurements.text("%s, %,d rows", name, rows), large);
    }
  }

  private static Map<String, Function<SalesTables, QueryRequest>> measures() {
    QueryRequest rising = INVOICES.sortedBy(Sort.asc("total"));
    QueryRequest falling = INVOICES.sortedBy(Sort.desc("total"));
    QueryRequest late = INVOICES.where(Filter.eq("status", "late")).sortedBy(Sort.desc("issuedOn"));
    List<String> ids = IntStream.range(0, 100).mapToObj(n -> SalesTables.id(n * 7)).toList();
    Map<String, Function<SalesTables, QueryRequest>> measures = new LinkedHashMap<>();
    measures.put("First page by text", tables -> INVOICES);
    measures.put("Halfway by text", tables -> after(tables, INVOICES, "ma"));
    measures.put("First page by a decimal", tables -> rising);
    measures.put("First page by a decimal, descending", tables -> falling);
    measures.put(
        "Halfway, descending", tables -> after(tables, falling, new BigDecimal("5000.00")));
    measures.put(
        "The page that reaches absent values",
        tables -> after(tables, rising, lastTotal(tables.query(falling.limit(50)))));
    measures.put("Among absent values, descending", tables -> after(tables, falling, null));
    measures.put("One status by date, with `countUpTo` 1,000", tables -> late.countingUpTo(1_000));
    measures.put(COUNTED, tables -> late);
    measures.put(
        "100 rows by `in` on `id`", tables -> INVOICES.where(Filter.test("id", Operator.IN, ids)));
    measures.put("Search for a rare word", tables -> INVOICES.searching("quixote"));
    measures.put("Search for part of it", tables -> INVOICES.searching("uixo"));
    return measures;
  }

  /** The page that starts at a value of the sort, and among its ties at the table's middle id. */
  private static QueryRequest after(SalesTables tables, QueryRequest request, Object value) {
    String id = SalesTables.id((int) tables.query(INVOICES).total() / 2);
    Program program = tables.store().read(ReadSnapshot::program);
    var projection =
        AuthorizedProjection.of(
            program.blueprint(),
            QuerySchema.of(program),
            SalesTables.CLERK,
            request,
            Instant.EPOCH);
    return request.after(
        QueryChecker.check(projection, request)
            .cursorCodec()
            .write(List.of(Optional.ofNullable(value), Optional.of(id))));
  }

  private static BigDecimal lastTotal(QueryRecord page) {
    return new BigDecimal(
        Json.trees(page.rows()).get(page.rows().size() - 1).get("total").asString());
  }

  private static void requireRows(SalesTables tables, QueryRequest request) {
    int expected = request.search() == null ? 100 : 10;
    if (tables.query(request).rows().size() != expected) {
      throw new IllegalStateException("Expected " + expected + " rows from " + request.toJson());
    }
  }
}
