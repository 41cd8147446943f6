package dev.docket.bench;

import static dev.docket.bench.PlainAxonAccount.require;

import dev.docket.fixtures.SamplePrograms;
import dev.docket.identity.Actor;
import dev.docket.identity.Roles;
import dev.docket.internal.cli.CommandResult;
import dev.docket.internal.server.Server;
import dev.docket.internal.token.SharedKey;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.springframework.util.FileSystemUtils;

/**
 * {@code docket load} of the ledger's customers and then an account for each, into an empty store,
 * with the server in this JVM. A first, unreported load warms it up.
 */
final class LoadBench {
  private static final int ROWS = Integer.getInteger("rows", 200_000);

  /** Microseconds for each row. */
  private record Times(double customer, double account) {}

  private LoadBench() {}

  static void run(LocalPostgres postgres) throws Exception {
    Measurements.table("Store", "Entity", "Rows a second", "In a tenth", "Time for a row, ratio");
    for (String vendor : System.getProperty("only", "postgres,h2").split(",", -1)) {
      LocalPostgres server = vendor.equals("h2") ? null : postgres;
      var unused = load(server, ROWS / 10);
      Times small = load(server, ROWS / 10);
      Times large = load(server, ROWS);
      row(vendor, "Customers", large.customer(), small.customer());
      row(vendor, "Accounts", large.account(), small.account());
    }
  }

  private static void row(String vendor, String entity, double large, double small) {
    Measurements.row(
        vendor,
        Measurements.text("%s, %,d", entity, ROWS),
        Measurements.text("%,.0f", 1e6 / large),
        Measurements.text("%,.0f", 1e6 / small),
        Measurements.text("%.2f×", large / small));
  }

  private static Times load(@Nullable LocalPostgres postgres, int rows) throws Exception {
    Path work = Files.createTempDirectory("docket-bench-");
    Map<String, String> settings =
        new HashMap<>(Map.of("docket.data", work.toString(), "server.port", "0"));
    if (postgres != null) {
      settings.put("docket.db", postgres.newDatabase());
    }
    try (Server server = Server.startIsolated(settings)) {
      Actor actor = Actor.of("bench", "default", Roles.ADMIN, "teller");
      String token = SharedKey.inFolder(work).sign(actor, Instant.now().plusSeconds(3_600));
      var variables = Map.of("DOCKET_TOKEN", token);
      Path program =
          Files.writeString(work.resolve("ledger.yaml"), SamplePrograms.text("ledger.yaml"));
      CommandResult deployed =
          CommandResult.in(variables, "deploy", program, "--url", server.url());
      require(deployed.status() == 0, deployed.toString());
      var random = new Random(1);
      Path customers =
          csv(
              work.resolve("customers.csv"),
              "id,name,email",
              rows,
              n -> "c%d,%s %s,m%d@example.com".formatted(n, name(random), name(random), n));
      Path accounts =
          csv(work.resolve("accounts.csv"), "number,owner", rows, n -> "N-%1$d,c%1$d".formatted(n));
      return new Times(
          microsEach(variables, server.url(), "customer", customers, rows),
          microsEach(variables, server.url(), "account", accounts, rows));
    } finally {
      FileSystemUtils.deleteRecursively(work);
    }
  }

  /** One of 343,000 words of six letters. */
  private static String name(Random random) {
    var name = new StringBuilder();
    for (int syllable = 0; syllable < 3; syllable++) {
      name.append("bdfgklmnprstvz".charAt(random.nextInt(14)));
      name.append("aeiou".charAt(random.nextInt(5)));
    }
    return name.toString();
  }

  private static Path csv(Path file, String header, int rows, IntFunction<String> row)
      throws IOException {
    return Files.writeString(
        file,
        IntStream.range(0, rows)
            .mapToObj(row)
            .collect(Collectors.joining("\n", header + "\n", "")));
  }

  private static double microsEach(
      Map<String, String> variables, String url, String entity, Path csv, int rows)
      throws Exception {
    double seconds =
        Measurements.seconds(
            () -> {
              CommandResult run = CommandResult.in(variables, "load", entity, csv, "--url", url);
              require(run.out().contains("%,d created".formatted(rows)), run.toString());
            });
    Bench.note(Measurements.text("%,d of %s in %.1f s", rows, entity, seconds));
    return seconds * 1e6 / rows;
  }
}
