package dev.docket.bench;

import static dev.docket.bench.PlainAxonAccount.require;

import dev.docket.identity.Actor;
import dev.docket.identity.Roles;
import dev.docket.internal.cli.connection.ServerClient;
import dev.docket.internal.token.SharedKey;
import dev.docket.maintenance.ListNodes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.UUID;
import java.util.concurrent.Callable;

/** A plain {@code ops/docket serve} on a free loopback port. */
final class ServeProcess implements AutoCloseable {
  private static final String SECRET = UUID.randomUUID().toString();
  private static final String TOKEN = token(DocketLedger.TELLER);

  private final Process process;
  private final LightHttpClient client;
  private final ServerClient monitor;

  ServeProcess(String databaseUrl, Path folder) throws Exception {
    Path log = Files.createTempFile(folder, "serve", ".log");
    var command =
        new ProcessBuilder(
                Path.of(System.getProperty("docket.root"), "ops", "docket").toString(),
                "serve",
                "--port=0",
                "--db=" + databaseUrl,
                "--data=" + folder)
            .redirectErrorStream(true)
            .redirectOutput(log.toFile());
    command.environment().put("DOCKET_JWT_SECRET", SECRET);
    command.environment().put("JAVA_OPTS", "-Xmx512m");
    process = command.start();
    Runtime.getRuntime().addShutdownHook(new Thread(process::destroyForcibly));
    String url = TextsBench.awaitUrl(process, log);
    client = new LightHttpClient(url, TOKEN);
    monitor = new ServerClient(url, token(Actor.of("bench", "bench", Roles.MONITOR)));
  }

  /** The key may be null. */
  void transfer(int from, int to, String key) throws IOException {
    HttpLedger.post(client, from, to, key);
  }

  boolean isWriter() {
    return monitor.get("/admin/nodes", ListNodes.Answer.class).nodes().stream()
        .anyMatch(node -> node.self() && node.writer());
  }

  void signal(String name) throws Exception {
    require(
        new ProcessBuilder("sh", "-c", "kill -" + name + " " + process.pid()).start().waitFor()
            == 0,
        "SIG" + name + " was not sent");
  }

  void awaitExit() throws InterruptedException {
    process.waitFor();
  }

  static void await(Callable<Boolean> condition) throws Exception {
    long deadline = System.nanoTime() + Duration.ofMinutes(1).toNanos();
    while (!condition.call()) {
      require(System.nanoTime() - deadline < 0, "The lease did not move");
      Thread.sleep(25);
    }
  }

  private static String token(Actor actor) {
    return SharedKey.of(SECRET).sign(actor, Instant.now().plus(Duration.ofHours(1)));
  }

  @Override
  public void close() {
    client.close();
    process.destroyForcibly().onExit().join();
  }
}
