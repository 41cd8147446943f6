package dev.docket.internal.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.docket.identity.Actor;
import dev.docket.identity.Roles;
import dev.docket.internal.assembly.DocketAssembly;
import dev.docket.internal.cli.Main;
import dev.docket.internal.cli.connection.ServerClient;
import dev.docket.internal.json.Json;
import dev.docket.internal.token.SharedKey;
import dev.docket.jdbc.Location;
import dev.docket.runtime.DocketSettings;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** Kills a real server with effects at every stage, and starts it again. */
@Timeout(180)
class EffectCrashTest {
  private static final String SECRET = "whsec_a2lsbGVkLWFuZC1zdGFydGVkLWFnYWlu";
  private static final String PROGRAM =
      """
      blueprint: crash
      modules:
        m:
          entities:
            job:
              facets:
                identity:
                  fields: {answers: {type: integer, default: 0}}
                  actions:
                    create:
                      roles: ["*"]
                      effects:
                        call:
                          adapter: webhook@1
                          target: farSide
                          attempts: 1
                          onSuccess: {action: answer, id: self.id}
                    answer: {roles: ["docket:system"], set: {answers: self.answers + 1}}
      """;
  private static final int CROWD = 60;

  @TempDir Path data;
  private final Map<String, List<String>> keysByJob = new ConcurrentHashMap<>();
  private final CountDownLatch killed = new CountDownLatch(1);
  private final ExecutorService handlers = Executors.newCachedThreadPool();
  private HttpServer receiver;
  private Process process;
  private ServerClient client;

  @AfterEach
  void stop() throws InterruptedException {
    process.destroyForcibly().waitFor();
    receiver.stop(0);
    handlers.shutdownNow();
  }

  @Test
  void noEffectIsLostNoneIsSentForARefusalAndEachReturnCommitsOnce() throws Exception {
    receiver = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    receiver.createContext("/", this::receive);
    receiver.setExecutor(handlers);
    receiver.start();
    Files.writeString(data.resolve("p.yaml"), PROGRAM);
    serve();

    assertThat(create(List.of("refused", "refused"))).isEqualTo(409);
    create(List.of("after"));
    await(() -> returned().contains("after"));
    create(List.of("held during"));
    await(() -> keysByJob.containsKey("held during"));
    // The kill finds these at every step from planned to returned.
    create(IntStream.range(0, CROWD).mapToObj(n -> "crowd " + n).toList());
    await(() -> keysByJob.size() > CROWD / 2);
    create(List.of("before"));
    process.destroyForcibly().waitFor();
    killed.countDown();

    serve();
    await(() -> returned().size() == CROWD + 3);
    JsonNode during =
        effects()
            .filter(effect -> effect.get("id").asString().equals("held during"))
            .findFirst()
            .orElseThrow();
    assertThat(
            client
                .get("/effects/" + during.get("effectId").asString())
                .get("attempts")
                .findValuesAsString("outcome"))
        .containsExactly("interrupted", "delivered");
    assertThat(keysByJob)
        .hasSize(CROWD + 3)
        .doesNotContainKey("refused")
        .allSatisfy((job, keys) -> assertThat(Set.copyOf(keys)).hasSize(1));
    assertThat(keysByJob.get("after")).hasSize(1);

    process.destroyForcibly().waitFor();
    try (var docket = DocketAssembly.start(DocketSettings.of(Location.folder(data)))) {
      List<String> answered = new ArrayList<>();
      docket
          .engine()
          .store()
          .read(
              snapshot -> {
                snapshot
                    .log()
                    .forEach(
                        0,
                        snapshot.position(),
                        Set.of(),
                        entry -> {
                          assertThat(new String(entry.payload(), UTF_8))
                              .doesNotContain(SECRET, "127.0.0.1");
                          if (entry.type().equals("instance.changed")) {
                            answered.add(entry.stream());
                          }
                        });
                return answered;
              });
      assertThat(answered).hasSize(CROWD + 3).doesNotHaveDuplicates();
    }
  }

  private void receive(HttpExchange exchange) throws IOException {
    try (exchange) {
      String job = Json.MAPPER.readTree(exchange.getRequestBody()).get("subject").asString();
      keysByJob
          .computeIfAbsent(job, key -> new CopyOnWriteArrayList<>())
          .add(exchange.getRequestHeaders().getFirst("webhook-id"));
      if (job.startsWith("held")) {
        killed.await();
      }
      exchange.sendResponseHeaders(204, -1);
    } catch (InterruptedException stopped) {
      Thread.currentThread().interrupt();
    }
  }

  private void serve() throws IOException {
    var command =
        new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-Xmx256m",
            "-XX:TieredStopAtLevel=1",
            "-cp",
            System.getProperty("java.class.path"),
            Main.class.getName(),
            "serve",
            "--data=" + data,
            "--port=0",
            "--blueprint=" + data.resolve("p.yaml"));
    command.environment().clear();
    command
        .environment()
        .putAll(
            Map.of(
                "DOCKET_TARGETS_FARSIDE_URL",
                "http://127.0.0.1:" + receiver.getAddress().getPort(),
                "DOCKET_TARGETS_FARSIDE_SECRET",
                SECRET,
                "DOCKET_TARGETS_FARSIDE_TIMEOUT_MS",
                "600000"));
    process = command.start();
    String line =
        process
            .errorReader(UTF_8)
            .lines()
            .filter(text -> text.startsWith("Docket is serving"))
            .findFirst()
            .orElseThrow();
    client =
        new ServerClient(
            line.substring(line.indexOf("http")),
            SharedKey.inFolder(data)
                .sign(Actor.of("olga", "t", Roles.OPERATOR), Instant.now().plusSeconds(600)));
  }

  private int create(List<String> ids) {
    return client
        .send(
            "POST",
            "/actions/execute",
            Map.of(
                "commands",
                ids.stream().map(id -> Map.of("action", "m.job.create", "id", id)).toList()))
        .status();
  }

  private Stream<JsonNode> effects() {
    return client.get("/effects").get("effects").valueStream();
  }

  private List<String> returned() {
    return effects()
        .filter(effect -> effect.at("/return/status").asString("").equals("committed"))
        .map(effect -> effect.get("id").asString())
        .toList();
  }

  private static void await(BooleanSupplier condition) throws InterruptedException {
    while (!condition.getAsBoolean()) {
      Thread.sleep(5);
    }
  }
}
