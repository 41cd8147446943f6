package dev.docket.bench;

import dev.docket.fixtures.SamplePrograms;
import dev.docket.identity.Actor;
import dev.docket.internal.token.SharedKey;
import java.net.ConnectException;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.springframework.util.FileSystemUtils;

/** The time from launching a server with the sample ledger to the answer to its first query. */
final class StartBench {
  private static final int ROUNDS = Integer.getInteger("rounds", Measurements.ROUNDS);
  private static final String SECRET = UUID.randomUUID().toString();
  private static final String TOKEN =
      SharedKey.of(SECRET)
          .sign(Actor.of("tess", "bank", "teller"), Instant.now().plusSeconds(86_400));

  private record Times(Measurements elapsed, Measurements processor) {
    Times() {
      this(new Measurements(), new Measurements());
    }

    String cell() {
      return elapsed.spread("%.2f") + Measurements.text(" s, %.2f s", processor.median());
    }
  }

  private StartBench() {}

  static void run(LocalPostgres postgres) throws Exception {
    Map<String, List<String>> launchers = launchers();
    Path work = Files.createTempDirectory("docket-bench");
    try {
      Files.writeString(work.resolve("ledger.yaml"), SamplePrograms.text("ledger.yaml"));
      Measurements.table("Store", "Launcher", "Empty: elapsed, processor", "Existing");
      for (String store : List.of("H2", "PostgreSQL")) {
        Map<String, List<Times>> results = new LinkedHashMap<>();
        for (int round = 0; round < ROUNDS; round++) {
          for (String launcher : launchers.keySet()) {
            List<String> line = new ArrayList<>(launchers.get(launcher));
            line.addAll(List.of("serve", "--blueprint=ledger.yaml", "--data=" + UUID.randomUUID()));
            if (!store.equals("H2")) {
              line.add("--db=" + postgres.newDatabase());
            }
            for (Times times :
                results.computeIfAbsent(launcher, name -> List.of(new Times(), new Times()))) {
              start(line, work, times);
            }
          }
        }
        results.forEach(
            (name, times) ->
                Measurements.row(store, name, times.get(0).cell(), times.get(1).cell()));
      }
    } finally {
      FileSystemUtils.deleteRecursively(work);
    }
  }

  private static Map<String, List<String>> launchers() {
    Path ops = Path.of(System.getProperty("docket.root"), "ops");
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    Map<String, List<String>> launchers = new LinkedHashMap<>();
    launchers.put("`ops/docket`", List.of(ops.resolve("docket").toString()));
    launchers.put("`java -jar`", List.of(java, "-jar", ops + "/target/docket.jar"));
    String baseline = System.getProperty("baseline");
    if (baseline != null) {
      launchers.put(
          "Baseline", List.of(java, "-jar", Path.of(baseline).toAbsolutePath().toString()));
    }
    return launchers;
  }

  private static void start(List<String> line, Path work, Times times) throws Exception {
    int port;
    try (var probe = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = probe.getLocalPort();
    }
    var command =
        new ProcessBuilder(new ArrayList<>(line))
            .directory(work.toFile())
            .redirectErrorStream(true)
            .redirectOutput(work.resolve("log").toFile());
    command.command().add("--port=" + port);
    command.environment().keySet().removeIf(name -> name.startsWith("DOCKET_"));
    command.environment().put("DOCKET_JWT_SECRET", SECRET);
    long began = System.nanoTime();
    Process server = command.start();
    try {
      while (!answers(port)) {
        if (!server.isAlive()) {
          throw new IllegalStateException(Files.readString(work.resolve("log")));
        }
        Thread.sleep(20);
      }
      times.elapsed.add((System.nanoTime() - began) / 1e9);
      times.processor.add(server.info().totalCpuDuration().orElseThrow().toMillis() / 1e3);
    } finally {
      server.destroy();
      server.waitFor();
    }
  }

  private static boolean answers(int port) throws Exception {
    URI query = URI.create("http://127.0.0.1:" + port + "/entities/bank.account/projections/list");
    var connection = (HttpURLConnection) query.toURL().openConnection();
    connection.setRequestProperty("Authorization", "Bearer " + TOKEN);
    try {
      connection.getInputStream().readAllBytes(); // Throws unless it is a success.
      return true;
    } catch (ConnectException notListening) {
      return false;
    } finally {
      connection.disconnect();
    }
  }
}
