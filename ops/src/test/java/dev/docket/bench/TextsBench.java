package dev.docket.bench;

import static dev.docket.bench.PlainAxonAccount.require;

import dev.docket.internal.cli.Main;
import dev.docket.internal.json.Json;
import dev.docket.internal.token.SharedKey;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.springframework.util.FileSystemUtils;
import tools.jackson.databind.JsonNode;

/**
 * Stores long texts in a server that has a 256 MB heap and exits if that runs out. It then changes,
 * reads, rebuilds and verifies them. Clients send again whatever is refused as OVERLOADED.
 */
final class TextsBench {
  private static final int TEXTS = Integer.getInteger("texts", 1_000);
  private static final int CLIENTS = Integer.getInteger("clients", 64);
  private static final int CHANGED = Math.min(TEXTS, 100);
  private static final List<String> SET_UPS =
      List.of("h2-search", "postgres-search", "h2", "postgres");
  private static final String EXIT = "-XX:+ExitOnOutOfMemoryError";

  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final String url;
  private final String token;

  private interface Step {
    void run(int number) throws Exception;
  }

  private TextsBench(String url, String token) {
    this.url = url;
    this.token = token;
  }

  static void run(LocalPostgres postgres) throws Exception {
    Measurements.table(
        Measurements.text("%,d texts of 900 KB, %d clients, 256 MB; seconds", TEXTS, CLIENTS),
        "Store",
        "Change " + 2 * CHANGED,
        "Read",
        "Rebuild",
        "Verify");
    for (boolean search : List.of(true, false)) {
      String suffix = search ? "-search" : "";
      if (isChosen("h2" + suffix)) {
        run("H2", List.of(), search);
      }
      if (isChosen("postgres" + suffix)) {
        run("PostgreSQL", List.of("--db=" + postgres.newDatabase()), search);
      }
    }
  }

  private static boolean isChosen(String setUp) {
    List<String> chosen = List.of(System.getProperty("only", String.join(",", SET_UPS)).split(","));
    require(SET_UPS.containsAll(chosen), "-Donly takes any of " + String.join(",", SET_UPS));
    return chosen.contains(setUp);
  }

  static void run(String name, List<String> database, boolean search) throws Exception {
    Path work = Files.createTempDirectory("docket-bench-");
    Path log = work.resolve("log");
    Path data = work.resolve("data");
    List<String> store = Stream.concat(Stream.of("--data=" + data), database.stream()).toList();
    Process server =
        start(log, store, "serve", "--port=0", "--blueprint=" + NotesProgram.program(work, search));
    try {
      var clients =
          new TextsBench(
              awaitUrl(server, log),
              SharedKey.inFolder(data).sign(NotesProgram.WRITER, Instant.now().plusSeconds(3_600)));
      double stored = Measurements.seconds(clients::store);
      double changed = Measurements.seconds(clients::change);
      double read = Measurements.seconds(() -> clients.read(search));
      server.destroy();
      server.waitFor();
      double rebuilt =
          Measurements.seconds(
              () -> require(start(log, store, "rebuild").waitFor() == 0, "The rebuild failed"));
      double verified =
          Measurements.seconds(
              () -> require(start(log, store, "verify").waitFor() == 0, "Verifying failed"));
      Measurements.row(
          Stream.concat(
                  Stream.of(name + (search ? ", under `search`" : "")),
                  Stream.of(stored, changed, read, rebuilt, verified)
                      .map(s -> Measurements.text("%.0f", s)))
              .toArray(String[]::new));
    } catch (Exception failure) {
      System.err.println(Files.readString(log));
      throw failure;
    } finally {
      server.destroyForcibly().waitFor();
      FileSystemUtils.deleteRecursively(work);
    }
  }

  /** Short rows come first, since H2 judges a table by the rows that it has seen. */
  private void store() throws Exception {
    together(500, n -> send("POST", "/entities/desk.note?id=s" + n, Map.of("title", "Short")));
    together(
        TEXTS,
        n ->
            send(
                "POST",
                "/entities/desk.note?id=n" + n,
                Map.of("title", "Long", "body", NotesProgram.text(n))));
  }

  /** Short rows grow where they stand, and short requests change long rows. */
  private void change() throws Exception {
    together(
        CHANGED,
        n -> send("PATCH", "/entities/desk.note/s" + n, Map.of("body", NotesProgram.text(n))));
    together(CHANGED, n -> send("PATCH", "/entities/desk.note/n" + n, Map.of("title", "Longer")));
  }

  private void read(boolean search) throws Exception {
    together(
        CLIENTS,
        n -> {
          List<String> ids = IntStream.range(n, n + 20).mapToObj(i -> "n" + i % TEXTS).toList();
          JsonNode page = query(Map.of("filter", Map.of("field", "id", "op", "in", "value", ids)));
          JsonNode first = page.get("rows").get(0);
          int number = Integer.parseInt(first.get("id").asString().substring(1));
          require(
              first.get("body").asString().equals(NotesProgram.text(number)), "A text has changed");
        });
    JsonNode sorted = query(Map.of("sort", List.of(Map.of("field", "title", "dir", "asc"))));
    require(sorted.get("total").asInt() == 500 + TEXTS, "Rows are missing");
    if (search) {
      String words = NotesProgram.text(TEXTS - 1).substring(1_000, 1_040);
      JsonNode found = query(Map.of("search", words));
      require(found.get("rows").size() > 0, "The search found nothing");
    }
    JsonNode past = query(Map.of("asOf", Map.of("position", sorted.get("position").asLong())));
    require(past.get("total").asInt() == 500 + TEXTS, "Rows are missing from the past");
  }

  private JsonNode query(Map<String, Object> parts) throws Exception {
    var query = Json.object().put("entity", "desk.note").put("projection", "list");
    parts.forEach((name, part) -> query.set(name, Json.tree(part)));
    return send("POST", "/query", query);
  }

  private JsonNode send(String method, String path, Object body) throws Exception {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create(url + path))
            .header("Authorization", "Bearer " + token)
            .method(method, HttpRequest.BodyPublishers.ofByteArray(Json.bytes(body)))
            .build();
    while (true) {
      HttpResponse<String> answer = http.send(request, HttpResponse.BodyHandlers.ofString());
      JsonNode json = Json.parse(answer.body());
      if (!json.at("/error/code").asString("").equals("OVERLOADED")) {
        require(answer.statusCode() == 200, path + " was refused: " + json.path("error"));
        return json;
      }
      Thread.sleep(1_000 * answer.headers().firstValueAsLong("Retry-After").orElseThrow());
    }
  }

  private static void together(int count, Step step) throws Exception {
    ExecutorService clients = Executors.newFixedThreadPool(CLIENTS);
    try {
      List<Callable<Boolean>> steps =
          IntStream.range(0, count)
              .<Callable<Boolean>>mapToObj(
                  number ->
                      () -> {
                        step.run(number);
                        return true;
                      })
              .toList();
      for (Future<Boolean> done : clients.invokeAll(steps)) {
        done.get();
      }
    } finally {
      clients.shutdownNow();
    }
  }

  static Process start(Path log, List<String> store, String... words) throws Exception {
    List<String> arguments = new ArrayList<>(List.of(EXIT, Main.class.getName()));
    arguments.addAll(List.of(words));
    arguments.addAll(store);
    return NotesProgram.smallJvm(arguments)
        .redirectErrorStream(true)
        .redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()))
        .start();
  }

  static String awaitUrl(Process server, Path log) throws Exception {
    while (true) {
      for (String line : Files.readAllLines(log)) {
        if (line.startsWith("Docket is serving at ")) {
          return line.substring(line.indexOf("http"));
        }
      }
      require(server.isAlive(), "The server did not start");
      Thread.sleep(100);
    }
  }
}
