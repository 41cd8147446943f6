package dev.docket.internal.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.docket.action.ActionCommand;
import dev.docket.action.ActionRequest;
import dev.docket.action.ExecuteActions;
import dev.docket.error.RefusedException;
import dev.docket.error.StartupException;
import dev.docket.identity.Actor;
import dev.docket.internal.token.SharedKey;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** One request overdraws an actor's bytes by minutes, so that no test depends on timing. */
class RateLimitTest {
  private static final String LONG = "x".repeat(200_000);

  @TempDir static Path data;
  private static Server server;

  @BeforeAll
  static void serve() {
    server = start("1KB");
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  @Test
  void overHttpEvenMalformedRequestsCountAndTheAnswerSaysWhenToTryAgain() throws IOException {
    String token = token("ann");
    assertThat(RawHttp.send(server.url(), "POST /query", token, LONG).status()).isEqualTo(400);

    for (String route : new String[] {"POST /query", "POST /mcp", "GET /realtime"}) {
      RawHttp refused = RawHttp.send(server.url(), route, token, "");
      assertThat(refused.status()).isEqualTo(503);
      assertThat(refused.code()).isEqualTo("OVERLOADED");
      long waitMs = refused.json().at("/error/details/retryAfterMs").asLong();
      assertThat(waitMs).isBetween(100_000L, 200_000L);
      assertThat(refused.head()).contains("Retry-After: " + (waitMs + 999) / 1_000);
    }
    assertThat(
            RawHttp.send(server.url(), "POST /entities/desk.note", token("bo"), "{\"title\":\"x\"}")
                .status())
        .isEqualTo(200);
  }

  @Test
  void theFacadeRefusesTooAndStoresNothingForIt() {
    var request =
        new ExecuteActions(
            Actor.of("cy", "t"),
            ActionRequest.of(ActionCommand.of("desk.note.create", null, Map.of("title", LONG))));
    server.docket().call(request);
    long position = server.docket().engine().store().tail().position();

    assertThatThrownBy(() -> server.docket().call(request))
        .isInstanceOfSatisfying(
            RefusedException.class,
            refused -> assertThat(refused.problem().code()).isEqualTo("OVERLOADED"));
    assertThat(server.docket().engine().store().tail().position()).isEqualTo(position);
  }

  @Test
  void aLimitOfNothingIsRefusedAtStart() {
    assertThatThrownBy(() -> start("0"))
        .isInstanceOf(StartupException.class)
        .hasMessageContaining("docket.rate-limit.actor.bytes");
  }

  private static Server start(String actorBytes) {
    return Server.startIsolated(
        Map.of(
            "docket.data",
            data.toString(),
            "docket.blueprint",
            NotesServer.PROGRAM.toString(),
            "docket.rate-limit.actor.bytes",
            actorBytes,
            "server.port",
            "0"));
  }

  private static String token(String id) {
    return SharedKey.inFolder(data)
        .sign(Actor.of(id, "t", "writer"), Instant.now().plusSeconds(600));
  }
}
