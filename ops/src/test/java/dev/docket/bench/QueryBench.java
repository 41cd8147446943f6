package dev.docket.bench;

import static dev.docket.bench.SalesTables.INVOICES;

import dev.docket.jdbc.Location;
import dev.docket.query.Filter;
import dev.docket.query.Operator;
import dev.docket.query.QueryRecord;
import dev.docket.query.QueryRequest;
import dev.docket.query.Sort;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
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
            CALLS,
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
    measures.put("Halfway by text", tables -> skip(tables, INVOICES, 0.5, 0));
    measures.put("First page by a decimal", tables -> rising);
    measures.put("First page by a decimal, descending", tables -> falling);
    measures.put("Halfway, descending", tables -> skip(tables, falling, 0.5, 0));
    measures.put("The page that reaches absent values", tables -> skip(tables, rising, 0.9, -50));
    measures.put("Among absent values, descending", tables -> skip(tables, falling, 0.95, 0));
    measures.put("One status by date, with `countUpTo` 1,000", tables -> late.countingUpTo(1_000));
    measures.put("The same with its exact `total`", tables -> late);
    measures.put(
        "100 rows by `in` on `id`", tables -> INVOICES.where(Filter.test("id", Operator.IN, ids)));
    measures.put("Search for a rare word", tables -> INVOICES.searching("quixote"));
    measures.put("Search for part of it", tables -> INVOICES.searching("uixo"));
    return measures;
  }

  /** The page that starts some rows from a share of the way through the answer. */
  private static QueryRequest skip(
      SalesTables tables, QueryRequest request, double share, int more) {
    String cursor = null;
    for (long left = Math.round(tables.query(request).total() * share) + more; left > 0; ) {
      QueryRecord page =
          tables.query(request.selecting("id").limit((int) Math.min(left, 1_000)).after(cursor));
      left -= page.rows().size();
      cursor = page.page().next();
    }
    return request.after(cursor);
  }

  private static void requireRows(SalesTables tables, QueryRequest request) {
    int expected = request.search() == null ? 100 : 10;
    if (tables.query(request).rows().size() != expected) {
      throw new IllegalStateException("Expected " + expected + " rows from " + request.toJson());
    }
  }
}
