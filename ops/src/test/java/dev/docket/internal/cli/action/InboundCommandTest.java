package dev.docket.internal.cli.action;

import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.identity.Actor;
import dev.docket.identity.Roles;
import dev.docket.internal.cli.CommandResult;
import dev.docket.internal.cli.connection.ServerClient;
import dev.docket.internal.delivery.signature.SignatureScheme;
import dev.docket.internal.json.Json;
import dev.docket.internal.server.NotesServer;
import dev.docket.internal.token.SharedKey;
import dev.docket.port.Target;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class InboundCommandTest {
  private final String tenant = UUID.randomUUID().toString();
  private final String token =
      SharedKey.inFolder(NotesServer.DATA)
          .sign(Actor.of("wren", tenant, "writer"), Instant.now().plusSeconds(600));
  private final ServerClient client = new ServerClient(NotesServer.URL, token);

  @TempDir private Path folder;

  @Test
  void aSignedMessageIsAppliedOnceAndAWrongSecretIsRefused() throws IOException {
    client.post("/entities/desk.note?id=n", Map.of("title", "First"));

    assertThat(send("wrong", "push").err()).contains("UNAUTHENTICATED");
    assertThat(send("", "push").err()).contains("Set DOCKET_TARGETS_TILL_SECRET");
    assertThat(send(NotesServer.SECRET, "ping").out().strip()).isEqualTo("skipped");
    assertThat(send(NotesServer.SECRET, "push").out().strip()).isEqualTo("committed");
    assertThat(send(NotesServer.SECRET, "push").out().strip()).isEqualTo("repeated");
    assertThat(client.get("/entities/desk.note/projections/list/n").get("price").asString())
        .isEqualTo("2.50");
  }

  @Test
  void theSenderNeedsNoTokenAndLearnsNothingOfARefusalThatAnAuditorCanExplain() {
    var headers =
        SignatureScheme.all()
            .get(2)
            .sign(
                "d",
                body(),
                new Target("till", Map.of("secret", NotesServer.SECRET)),
                Instant.now());
    var auditor =
        new ServerClient(
            NotesServer.URL,
            SharedKey.inFolder(NotesServer.DATA)
                .sign(Actor.of("al", tenant, Roles.AUDITOR), Instant.now().plusSeconds(600)));

    ServerClient.Reply reply =
        new ServerClient(NotesServer.URL, "none")
            .send(
                "POST",
                "/inbound/desk/charged",
                body(),
                "X-Hub-Signature-256",
                headers.get("x-hub-signature-256"),
                "X-GitHub-Event",
                "push");

    assertThat(reply.status()).isEqualTo(422);
    assertThat(reply.body().toString())
        .contains("MESSAGE_REFUSED")
        .doesNotContain("NOT_FOUND", "desk", tenant);
    String record = reply.problem().orElseThrow().metadata().get("errorId");
    assertThat(auditor.get("/actions/records/" + record + "/explain").at("/error/code").asString())
        .isEqualTo("NOT_FOUND");
  }

  private byte[] body() {
    return Json.bytes(Map.of("shop", tenant, "note", "n", "amount", new BigDecimal("2.5")));
  }

  private CommandResult send(String secret, String event) throws IOException {
    return CommandResult.in(
        Map.of(
            "DOCKET_URL",
            NotesServer.URL,
            "DOCKET_TOKEN",
            token,
            "DOCKET_TARGETS_TILL_SECRET",
            secret),
        "inbound",
        "desk.charged",
        Files.write(folder.resolve("message.json"), body()),
        "--header",
        "x-github-event=" + event);
  }
}
