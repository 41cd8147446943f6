package dev.docket.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.LoggingEvent;
import dev.docket.identity.Actor;
import dev.docket.internal.cli.connection.ServerClient;
import dev.docket.internal.cli.io.Terminal;
import dev.docket.internal.json.Json;
import dev.docket.internal.server.NotesServer;
import dev.docket.internal.token.IdentityProviders;
import dev.docket.token.TokenSettings;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class CommandLineTest {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "srve",
        "check",
        "serve --port many",
        "serve --port 70000",
        "token",
        "token --subject docket:system",
        "token --subject s --roles a,docket:system",
        "token --subject s --ttl soon",
        "token --subject s --ttl 9999d",
        "check p --url ftp://127.0.0.1",
        "check p --url http://127.0.0.1:1"
      })
  void aWrongCallExitsWith2AndPointsToHelp(String call) {
    CommandResult run = CommandResult.of((Object[]) call.split(" "));
    assertThat(run.status()).isEqualTo(2);
    assertThat(run.out()).isEmpty();
    assertThat(run.err()).startsWith("docket: ").contains("--help");
  }

  @Test
  void aTokenFromTheFolderIsAcceptedByItsServer() {
    CommandResult run =
        CommandResult.of(
            "token", "--data", NotesServer.DATA, "--subject", "@zoë", "--roles", "writer");
    JsonNode record =
        new ServerClient(NotesServer.URL, run.out().strip())
            .post("/entities/desk.note", Map.of("title", "x"));
    assertThat(record.path("status").asString()).isEqualTo("committed");
  }

  @Test
  void aTokenIsSignedWithTheSecretWhenThereIsOne() {
    String secret = "s".repeat(32);
    CommandResult run =
        CommandResult.in(
            Map.of("DOCKET_JWT_SECRET", secret),
            "token",
            "--data",
            folder,
            "--subject=s",
            "--roles=a, b",
            "--attr=desk=7");

    assertThat(
            IdentityProviders.create(new TokenSettings(null, null, secret, null), folder, null)
                .verify(run.out().strip())
                .actor())
        .isEqualTo(new Actor("s", "default", List.of("a", "b"), Map.of("desk", "7")));
    assertThat(folder).isEmptyDirectory();
    assertOneLine(
        CommandResult.in(Map.of("DOCKET_JWT_SECRET", "short"), "token", "--subject=s"),
        "at least 32");
  }

  @Test
  void checkPassesASoundProgramHereAndAgainstAServer() {
    CommandResult here = CommandResult.of("check", NotesServer.PROGRAM);
    CommandResult there =
        CommandResult.in(
            Map.of("DOCKET_TOKEN", NotesServer.newToken()),
            "check",
            NotesServer.PROGRAM,
            "--url",
            NotesServer.URL);

    assertThat(here.status()).isZero();
    assertThat(here.out()).contains("no faults");
    assertThat(there).isEqualTo(here);
    assertOneLine(
        CommandResult.in(Map.of("DOCKET_TOKEN", "x"), "check", "p", "--url", NotesServer.URL),
        "UNAUTHENTICATED");
  }

  @Test
  void checkAndServeShowEveryFaultWithItsPlace() throws IOException {
    String text =
        Files.readString(NotesServer.PROGRAM)
            .replace("type: string", "type: strng")
            .replace("search: [title]", "search: [titel]");
    Path broken = Files.writeString(folder.resolve("broken.yaml"), text);

    CommandResult check = CommandResult.of("check", broken);
    assertThat(check.status()).isOne();
    String[] lines =
        Stream.of("strng", "titel")
            .map(word -> "" + text.substring(0, text.indexOf(word)).lines().count())
            .toArray(String[]::new);
    assertThat(check.out())
        .contains("broken.yaml:" + lines[0] + ":", "broken.yaml:" + lines[1] + ":");
    assertThat(
            Json.parse(CommandResult.of("check", broken, "--json").out())
                .path("diagnostics")
                .findValuesAsString("line"))
        .contains(lines);
    CommandResult serve =
        CommandResult.of(
            "serve", "--data", folder.resolve("data"), "--port=0", "--blueprint", broken);
    assertThat(serve.status()).isOne();
    assertThat(serve.err())
        .contains("broken.yaml:" + lines[0] + ":", "broken.yaml:" + lines[1] + ":")
        .doesNotContain("Exception");
  }

  @Test
  void aServerThatCannotStartSaysWhyInOneLine() throws IOException {
    Path file = Files.writeString(folder.resolve("file"), "{}");
    int port;
    try (var taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = taken.getLocalPort();
      assertOneLine(
          CommandResult.of("serve", "--data", folder, "--port", port),
          "Cannot listen on 127.0.0.1:" + port);
    }
    assertOneLine(
        CommandResult.of("serve", "--port=0", "--data", file.resolve("data")), "cannot be created");
    assertOneLine(
        CommandResult.of("serve", "--port=0", "--data", folder, "--workers", file),
        "array of worker descriptors");
    CommandResult noDatabase =
        CommandResult.of(
            "serve",
            "--port=0",
            "--data",
            folder,
            "--db",
            "jdbc:postgresql://127.0.0.1:" + port + "/d?password=hunter2");
    assertOneLine(noDatabase, "Cannot open the PostgreSQL database");
    assertThat(noDatabase.err()).doesNotContain("hunter2");
  }

  @Test
  void usersTextCannotSteerATerminalOrForgeALogLine() {
    String hostile = "a\u001b[2J\nERROR \u202Eé";
    assertThat(Terminal.escape(hostile)).isEqualTo("a\\u001b[2J\\u000aERROR \\u202eé");

    var failure = new IllegalStateException(hostile, new IOException(hostile));
    var event =
        new LoggingEvent(
            "",
            new LoggerContext().getLogger("l"),
            Level.WARN,
            "{}",
            failure,
            new Object[] {hostile});
    event.setMDCPropertyMap(Map.of("correlationId", hostile));
    assertThat(LoggingConfigurator.format(event))
        .doesNotContain("\u001b", "\nERROR")
        .contains("Caused by java.io.IOException");
  }

  private static void assertOneLine(CommandResult run, String cause) {
    assertThat(run.status()).isOne();
    assertThat(run.err()).hasLineCount(1).startsWith("docket: ").contains(cause);
  }
}
