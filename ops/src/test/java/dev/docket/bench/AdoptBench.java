package dev.docket.bench;

import static dev.docket.bench.PlainAxonAccount.require;

import dev.docket.identity.Actor;
import dev.docket.identity.Roles;
import dev.docket.internal.cli.CommandResult;
import dev.docket.internal.server.Server;
import dev.docket.internal.token.SharedKey;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import org.springframework.core.io.ClassPathResource;
import org.springframework.util.FileSystemUtils;

/** Adopts a database into an empty store of the same kind, with the server in this JVM. */
final class AdoptBench {
  private static final int ROWS = 15_607;

  private AdoptBench() {}

  static void run(LocalPostgres postgres) throws Exception {
    Measurements.table("Source and store", "Rows", "Program, s", "Copy, s", "Second run, s");
    for (String vendor : System.getProperty("only", "postgres,h2").split(",", -1)) {
      for (String scale : System.getProperty("scales", "1,10").split(",", -1)) {
        Path work = Files.createTempDirectory("docket-bench-");
        try {
          run(vendor.equals("h2") ? null : postgres, Integer.parseInt(scale), work);
        } finally {
          FileSystemUtils.deleteRecursively(work);
        }
      }
    }
  }

  private static void run(LocalPostgres postgres, int scale, Path work) throws Exception {
    String source = postgres == null ? "jdbc:h2:" + work.resolve("source") : postgres.newDatabase();
    String script =
        new ClassPathResource("music.sql", AdoptBench.class)
            .getContentAsString(StandardCharsets.UTF_8);
    try (Connection connection = DriverManager.getConnection(source)) {
      connection.createStatement().execute(script.replace(":scale", "" + scale) + "analyze");
    }
    Map<String, String> settings =
        new HashMap<>(Map.of("docket.data", work.toString(), "server.port", "0"));
    if (postgres != null) {
      settings.put("docket.db", postgres.newDatabase());
    }
    try (Server server = Server.startIsolated(settings)) {
      Actor actor = Actor.of("bench", "default", Roles.ADMIN, "music-importer");
      String token = SharedKey.inFolder(work).sign(actor, Instant.now().plusSeconds(3_600));
      var variables =
          Map.of("DOCKET_FROM", source, "DOCKET_URL", server.url(), "DOCKET_TOKEN", token);
      int rows = ROWS * scale;
      Measurements.row(
          postgres == null ? "H2" : "PostgreSQL",
          Measurements.text("%,d", rows),
          time(variables, work, false, ""),
          time(variables, work, true, "%,d created, 0 there".formatted(rows)),
          time(variables, work, true, "0 created, %,d there".formatted(rows)));
    }
  }

  private static String time(Map<String, String> variables, Path work, boolean load, String outcome)
      throws Exception {
    Object[] words = {"adopt", "--name=music", "--out=" + work + "/music.yaml", "--load=" + load};
    return Measurements.text(
        "%.1f",
        Measurements.seconds(
            () -> {
              CommandResult run = CommandResult.in(variables, words);
              require(run.status() == 0 && run.out().contains(outcome), run.toString());
            }));
  }
}
