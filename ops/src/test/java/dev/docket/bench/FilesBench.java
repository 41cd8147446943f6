package dev.docket.bench;

import static dev.docket.bench.PlainAxonAccount.require;

import dev.docket.identity.Actor;
import dev.docket.internal.cli.connection.ServerClient;
import dev.docket.internal.json.Sha256;
import dev.docket.internal.log.proof.EvidenceCitation;
import dev.docket.internal.token.SharedKey;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntConsumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.springframework.util.FileSystemUtils;

/**
 * Sends large files at once through a server that has a 256 MB heap and exits if that runs out,
 * while another client writes. Then verifies, exports and imports them with the same heap.
 */
final class FilesBench {
  private static final int CLIENTS = 4;
  private static final String PROGRAM =
      """
      blueprint: desk
      roles: [clerk]
      modules:
        d:
          entities:
            paper:
              facets:
                identity:
                  fields: {scan: {type: file, personal: true}}
                  actions: {create: {roles: [clerk]}, erase: {roles: [clerk]}}
              projections:
                list: {roles: [clerk], fields: [scan]}
      """;

  private final Path work;
  private final Path log;
  private final List<String> figures = new ArrayList<>();

  private FilesBench(Path work) {
    this.work = work;
    log = work.resolve("log");
  }

  static void run(LocalPostgres postgres) throws Exception {
    Measurements.table(
        "Four files at once, 256 MB; seconds",
        "Upload",
        "Slowest write meanwhile",
        "Download",
        "Erase one",
        "Verify three",
        "Export",
        "Import");
    for (String database : System.getProperty("only", "h2,postgres").split(",", -1)) {
      for (int megabytes : List.of(10, 100)) {
        Supplier<List<String>> store =
            () -> database.equals("h2") ? List.of() : List.of("--db=" + postgres.newDatabase());
        var bench = new FilesBench(Files.createTempDirectory("docket-bench-"));
        try {
          bench.figures.add(database + ", " + megabytes + " MB");
          bench.measure(megabytes, store);
          Measurements.row(bench.figures.toArray(String[]::new));
        } catch (Exception failure) {
          System.err.println(Files.readString(bench.log));
          throw failure;
        } finally {
          FileSystemUtils.deleteRecursively(bench.work);
        }
      }
    }
  }

  private void measure(int megabytes, Supplier<List<String>> database) throws Exception {
    List<String> store = store("data", database.get());
    Path program = Files.writeString(work.resolve("desk.yaml"), PROGRAM);
    Process server = TextsBench.start(log, store, "serve", "--port=0", "--blueprint=" + program);
    try {
      String url = TextsBench.awaitUrl(server, log);
      String token =
          SharedKey.inFolder(work.resolve("data"))
              .sign(Actor.of("cy", "t", "clerk"), Instant.now().plusSeconds(3_600));
      transfer(new ServerClient(url, token), megabytes);
    } finally {
      server.destroy();
      server.waitFor();
    }
    String export = work.resolve("export.ndjson").toString();
    command(store, "verify");
    command(store, "export", export);
    command(store("copy", database.get()), "import", export);
  }

  private void transfer(ServerClient client, int megabytes) throws Exception {
    List<String> digests = new ArrayList<>();
    for (int number = 0; number < CLIENTS; number++) {
      byte[] content = new byte[megabytes * 1_000_000];
      new Random(number).nextBytes(content);
      Files.write(work.resolve("p" + number), content);
      digests.add(Sha256.hex(content));
    }
    for (int warmUp = 0; warmUp < 50; warmUp++) {
      client.post("/entities/d.paper", Map.of());
    }
    long started = System.nanoTime();
    CompletableFuture<Void> uploads =
        together(
            number -> {
              String handle = client.upload(work.resolve("p" + number), "application/pdf", null);
              client.post("/entities/d.paper?id=p" + number, Map.of("scan", handle));
            });
    double slowest = 0;
    while (!uploads.isDone()) {
      slowest =
          Math.max(slowest, Measurements.seconds(() -> client.post("/entities/d.paper", Map.of())));
      Thread.sleep(20);
    }
    uploads.join();
    note((System.nanoTime() - started) / 1e9);
    note(slowest);
    note(
        Measurements.seconds(
            () -> together(number -> download(client, number, digests.get(number))).join()));
    note(Measurements.seconds(() -> client.post("/entities/d.paper/p0/identity/erase", Map.of())));
  }

  private static void download(ServerClient client, int number, String sha256) {
    try (InputStream content = client.download("/files/d.paper/list/p" + number + "/scan")) {
      require(new EvidenceCitation("t", sha256, true).matches(content), "A file has changed");
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  private static CompletableFuture<Void> together(IntConsumer step) {
    return CompletableFuture.allOf(
        IntStream.range(0, CLIENTS)
            .mapToObj(
                number ->
                    CompletableFuture.runAsync(
                        () -> step.accept(number), task -> new Thread(task).start()))
            .toArray(CompletableFuture<?>[]::new));
  }

  private List<String> store(String folder, List<String> database) {
    return Stream.concat(Stream.of("--data=" + work.resolve(folder)), database.stream()).toList();
  }

  private void command(List<String> store, String... words) throws Exception {
    note(
        Measurements.seconds(
            () ->
                require(TextsBench.start(log, store, words).waitFor() == 0, words[0] + " failed")));
  }

  private void note(double seconds) {
    figures.add(Measurements.text("%.2f", seconds));
  }
}
