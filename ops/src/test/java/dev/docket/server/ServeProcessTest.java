package dev.docket.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.docket.cli.Main;
import dev.docket.error.StartupException;
import dev.docket.identity.Actor;
import dev.docket.jdbc.Location;
import dev.docket.query.QueryRequest;
import dev.docket.query.RunQuery;
import dev.docket.runtime.DocketRuntime;
import dev.docket.runtime.DocketSettings;
import dev.docket.token.SharedKey;
import java.io.BufferedReader;
import java.io.IOException;
import java.net.Socket;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The life of one real {@code docket serve}, with a small heap. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
@Timeout(180)
class ServeProcessTest {
  private static final Actor WRITER = Actor.of("wren", "t", "writer");

  @TempDir static Path data;
  private static Process process;
  private static BufferedReader errors;
  private static String url;
  private static String token;

  @BeforeAll
  static void serve() throws IOException {
    var command =
        new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-Xmx256m",
            "-XX:TieredStopAtLevel=1",
            "-XX:+ExitOnOutOfMemoryError",
            "-cp",
            System.getProperty("java.class.path"),
            Main.class.getName(),
            "serve",
            "--data=" + data,
            "--port=0",
            "--blueprint=" + NotesServer.PROGRAM);
    command.environment().clear();
    process = command.start();
    errors = process.errorReader(UTF_8);
    String line = errors.lines().filter(text -> !text.contains(" INFO ")).findFirst().orElseThrow();
    assertThat(line).startsWith("Docket is serving at http://127.0.0.1:");
    url = line.substring(line.indexOf("http"));
    token = SharedKey.inFolder(data).sign(WRITER, Instant.now().plusSeconds(600));
  }

  @AfterAll
  static void stop() throws InterruptedException {
    process.destroyForcibly().waitFor();
  }

  @Test
  @Order(1)
  void aSecondDocketOnItsFolderIsRefused() {
    assertThatThrownBy(() -> DocketRuntime.start(DocketSettings.of(Location.folder(data))))
        .isInstanceOf(StartupException.class)
        .hasMessageContaining("Another Docket is using");
  }

  @Test
  @Order(2)
  void moreLargeBodiesThanTheHeapHoldsTakeTurns() throws Exception {
    byte[] body = ("{\"commands\": \"" + "A".repeat(16_000_000) + "\"}").getBytes(UTF_8);
    Callable<String> send =
        () ->
            RawHttp.send(url, "POST /actions/plan", token, body, "Content-Length: " + body.length)
                .code();
    ExecutorService senders = Executors.newCachedThreadPool();
    List<Future<String>> answers = senders.invokeAll(Collections.nCopies(8, send));
    senders.shutdown();

    assertThat(answers)
        .map(Future::get)
        .contains("REQUEST_INVALID")
        .isSubsetOf("REQUEST_INVALID", "OVERLOADED");
  }

  @Test
  @Order(3)
  void onSigtermItFinishesWhatIsInFlightAndSaysNothing() throws Exception {
    byte[] body = "{\"title\": \"Last\"}".getBytes(UTF_8);
    String proceed = "HTTP/1.1 100 \r\n\r\n";
    try (Socket socket =
        RawHttp.begin(
            url,
            "POST /entities/desk.note",
            token,
            "Content-Length: " + body.length,
            "Expect: 100-continue")) {
      assertThat(socket.getInputStream().readNBytes(proceed.length()))
          .asString(UTF_8)
          .isEqualTo(proceed);
      process.toHandle().destroy();
      awaitClosedPort();
      socket.getOutputStream().write(body);
      assertThat(RawHttp.read(socket).status()).isEqualTo(200);
    }

    assertThat(errors.lines()).isEmpty();
    assertThat(process.getInputStream()).isEmpty();
    process.waitFor();
    try (var reopened = DocketRuntime.start(DocketSettings.of(Location.folder(data)))) {
      assertThat(reopened.call(new RunQuery(WRITER, QueryRequest.of("desk.note", "list"))).total())
          .isOne();
    }
  }

  private static void awaitClosedPort() throws InterruptedException {
    try {
      while (true) {
        RawHttp.begin(url, "GET /health", null).close();
        Thread.sleep(20);
      }
    } catch (IOException closed) {
      // It takes no more requests.
    }
  }
}
