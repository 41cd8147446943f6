package dev.docket.faults;

import dev.docket.identity.Actor;
import dev.docket.identity.Roles;
import dev.docket.internal.json.Json;
import dev.docket.internal.token.SharedKey;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import tools.jackson.databind.JsonNode;

/** One {@code docket serve} process on a loopback port of its own, across its restarts. */
final class ServerProcess {
  private static final String SECRET = UUID.randomUUID().toString();
  private static final Actor MANAGER =
      Actor.of("load", "bank", "manager", Roles.AUDITOR, Roles.ADMIN);
  private static final Map<Actor, String> TOKENS = new ConcurrentHashMap<>();
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  /**
   * Below the ports that the system hands out, one of which could be taken while its node is down.
   */
  private static final AtomicInteger NEXT_PORT =
      new AtomicInteger(new Random().nextInt(20_000, 30_000));

  private final ProcessBuilder command;
  private final Path log;
  private final int port = freePort();
  private volatile Process process;
  private volatile boolean serving;
  private boolean retired;
  private long startedNanos;
  private Duration startTime;

  ServerProcess(
      String name, Path folder, Path data, Map<String, String> settings, String archiveOption)
      throws IOException {
    log = folder.resolve(name + ".log");
    List<String> line =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx256m",
                "-Xms128m",
                "-XX:TieredStopAtLevel=1",
                "-XX:CompileThresholdScaling=5",
                "-XX:+UseSerialGC",
                "-XX:-UsePerfData",
                "-Xlog:disable",
                archiveOption,
                "-Djava.io.tmpdir=" + folder,
                "-jar",
                "docket.jar",
                "serve",
                "--port=" + port,
                "--data=" + data));
    command =
        new ProcessBuilder(line)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()));
    command.environment().clear();
    command.environment().putAll(settings);
    command.environment().put("DOCKET_JWT_SECRET", SECRET);
  }

  synchronized void start() {
    if (retired) {
      throw new IllegalStateException("The run is over");
    }
    try {
      startedNanos = System.nanoTime();
      process = command.start();
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  void restart() {
    start();
    awaitHealth();
  }

  /** Later starts run this jar. */
  void install(Path jar) {
    command.command().set(command.command().indexOf("-jar") + 1, jar.toString());
  }

  /** Takes it out of the load balancer, until {@link #awaitHealth}. */
  void drain() {
    serving = false;
  }

  /** SIGKILL. A server that has ended by itself fails the run. */
  void kill() {
    requireAlive();
    process.destroyForcibly().onExit().join();
    serving = false;
  }

  void stop() {
    process.destroy();
    process
        .onExit()
        .orTimeout(BoundedWait.LIMIT.multipliedBy(5).toSeconds(), TimeUnit.SECONDS)
        .join();
  }

  synchronized void retire() {
    retired = true;
    if (process != null) {
      process.destroyForcibly().onExit().join();
    }
  }

  void signal(String name) {
    requireAlive();
    TestEnvironment.run("sh", "-c", "kill -" + name + " " + process.pid());
  }

  /** Whether it has been healthy since it was last started. */
  boolean isServing() {
    return serving;
  }

  Duration startTime() {
    return startTime;
  }

  void awaitHealth() {
    BoundedWait.await(log.getFileName() + " to be healthy", this::isHealthy);
    if (!serving) {
      startTime = Duration.ofNanos(System.nanoTime() - startedNanos);
      serving = true;
    }
  }

  boolean isHealthy() {
    requireAlive();
    return send(request("/health", Duration.ofSeconds(10)))
        .filter(answer -> !answer.has("error"))
        .isPresent();
  }

  boolean isWriterOf(String log) {
    return send(request("/admin/nodes", Duration.ofSeconds(10))).stream()
        .flatMap(answer -> answer.path("nodes").valueStream())
        .anyMatch(
            node ->
                node.path("log").asString("").equals(log)
                    && node.path("self").asBoolean(false)
                    && node.path("writer").asBoolean(false));
  }

  JsonNode get(String path) {
    return get(MANAGER, path);
  }

  JsonNode get(Actor actor, String path) {
    return send(request(actor, path, BoundedWait.LIMIT))
        .map(
            answer ->
                FinalStateCheck.require(
                    answer.has("jobId") || !answer.has("error"), path + " was refused", answer))
        .orElseThrow(() -> new AssertionError(path + " was not answered"));
  }

  /** Empty if no answer came in time. */
  Optional<JsonNode> tryPost(String path, String body, Duration timeout) {
    return tryPost(MANAGER, path, body, timeout);
  }

  Optional<JsonNode> tryPost(Actor actor, String path, String body, Duration timeout) {
    return send(request(actor, path, timeout).POST(HttpRequest.BodyPublishers.ofString(body)));
  }

  JsonNode post(String path, String body) {
    return tryPost(path, body, BoundedWait.LIMIT.multipliedBy(5))
        .map(answer -> FinalStateCheck.require(!answer.has("error"), path + " was refused", answer))
        .orElseThrow(() -> new AssertionError(path + " was not answered"));
  }

  String export() {
    return text(request("/admin/export", BoundedWait.LIMIT))
        .orElseThrow(() -> new AssertionError("The export was not answered"));
  }

  /** Into its log. */
  void dumpThreads() {
    if (process != null && process.isAlive()) {
      signal("QUIT");
    }
  }

  private void requireAlive() {
    if (!process.isAlive()) {
      throw new AssertionError(
          log.getFileName() + " ended by itself, with status " + process.exitValue());
    }
  }

  private HttpRequest.Builder request(String path, Duration timeout) {
    return request(MANAGER, path, timeout);
  }

  private HttpRequest.Builder request(Actor actor, String path, Duration timeout) {
    String token =
        TOKENS.computeIfAbsent(
            actor, key -> SharedKey.of(SECRET).sign(key, Instant.now().plus(Duration.ofDays(1))));
    return HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path))
        .header("Authorization", "Bearer " + token)
        .header("Prefer", "error-envelope")
        .timeout(timeout);
  }

  private static Optional<JsonNode> send(HttpRequest.Builder request) {
    return text(request).map(Json::parse);
  }

  private static Optional<String> text(HttpRequest.Builder request) {
    try {
      return Optional.of(HTTP.send(request.build(), HttpResponse.BodyHandlers.ofString()).body());
    } catch (IOException lost) {
      return Optional.empty();
    } catch (InterruptedException interrupted) {
      throw new IllegalStateException(interrupted);
    }
  }

  static int freePort() throws IOException {
    for (int tries = 1; ; tries++) {
      try (var probe =
          new ServerSocket(NEXT_PORT.getAndIncrement(), 1, InetAddress.getLoopbackAddress())) {
        return probe.getLocalPort();
      } catch (IOException taken) {
        if (tries == 100) {
          throw taken;
        }
      }
    }
  }
}
