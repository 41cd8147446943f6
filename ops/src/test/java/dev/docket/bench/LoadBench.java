package dev.docket.bench;

import static dev.docket.bench.PlainAxonAccount.require;

import dev.docket.fixtures.SamplePrograms;
import dev.docket.identity.Actor;
import dev.docket.identity.Roles;
import dev.docket.internal.cli.CommandResult;
import dev.docket.internal.server.Server;
import dev.docket.internal.token.SharedKey;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.springframework.util.FileSystemUtils;

/**
 * {@code docket load} of the ledger's customers into an empty store, with the server in this JVM.
 * Each has a unique email, and some 23 search terms. Unreported loads warm it up.
 */
final class LoadBench {
  private static final int ROWS = Integer.getInteger("rows", 200_000);
  private static final int WARMING_LOADS = 4;

  private LoadBench() {}

  static void run(LocalPostgres postgres) throws Exception {
    Measurements.table("Store", "Rows", "Rows a second", "In a tenth", "Time for a row, ratio");
    for (String vendor : System.getProperty("only", "postgres,h2").split(",", -1)) {
      LocalPostgres server = vendor.equals("h2") ? null : postgres;
      for (int round = 0; round < WARMING_LOADS; round++) {
        var unused = rowsPerSecond(server, ROWS / 10);
      }
      double small = rowsPerSecond(server, ROWS / 10);
      double large = rowsPerSecond(server, ROWS);
      Measurements.row(
          server == null ? "H2" : "PostgreSQL",
          Measurements.text("%,d", ROWS),
          Measurements.text("%,.0f", large),
          Measurements.text("%,.0f", small),
          Measurements.text("%.2f×", small / large));
    }
  }

  private static double rowsPerSecond(@Nullable LocalPostgres postgres, int rows) throws Exception {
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
      String url = "--url=" + server.url();
      Path program =
          Files.writeString(work.resolve("ledger.yaml"), SamplePrograms.text("ledger.yaml"));
      CommandResult deployed = CommandResult.in(variables, "deploy", program, url);
      require(deployed.status() == 0, deployed.toString());
      Path csv = Files.writeString(work.resolve("customers.csv"), customers(rows));
      double seconds =
          Measurements.seconds(
              () -> {
                CommandResult run = CommandResult.in(variables, "load", "customer", csv, url);
                require(run.out().contains("%,d created".formatted(rows)), run.toString());
              });
      Bench.note(Measurements.text("%,d rows in %.1f s", rows, seconds));
      return rows / seconds;
    } finally {
      FileSystemUtils.deleteRecursively(work);
    }
  }

  private static String customers(int rows) {
    var random = new Random(1);
    return IntStream.range(0, rows)
        .mapToObj(n -> "%s %s,m%d@example.com".formatted(name(random), name(random), n))
        .collect(Collectors.joining("\n", "name,email\n", "\n"));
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
}
