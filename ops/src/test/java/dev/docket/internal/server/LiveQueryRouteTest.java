package dev.docket.internal.server;

import static dev.docket.internal.server.NotesServer.URL;
import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.identity.Actor;
import dev.docket.internal.cli.CommandResult;
import dev.docket.internal.cli.connection.ServerClient;
import dev.docket.internal.json.Json;
import dev.docket.internal.token.SharedKey;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Instant;
import java.util.Iterator;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import tools.jackson.databind.JsonNode;

@Timeout(60)
class LiveQueryRouteTest {
  private static final String NOTES = "{\"entity\": \"desk.note\", \"projection\": \"list\"}";

  @Test
  void eachAnswerIsOneEventAsTheQueryRouteGivesIt() throws Exception {
    String token = NotesServer.newToken();
    var client = new ServerClient(URL, token);
    HttpResponse<Stream<String>> response =
        HttpClient.newHttpClient()
            .send(
                HttpRequest.newBuilder(URI.create(URL + "/query/live"))
                    .header("Authorization", "Bearer " + token)
                    .POST(HttpRequest.BodyPublishers.ofString(NOTES))
                    .build(),
                HttpResponse.BodyHandlers.ofLines());

    try (Stream<String> body = response.body()) {
      Iterator<String> lines = body.iterator();
      assertThat(response.headers().firstValue("Content-Type")).contains("text/event-stream");
      assertThat(answer(lines).get("rows")).isEmpty();

      client.post("/entities/desk.note", Map.of("title", "x\n\nevent: error\r\ndata: {}"));

      assertThat(answer(lines)).isEqualTo(client.post("/query", Json.parse(NOTES)));
    }
  }

  private static JsonNode answer(Iterator<String> lines) {
    assertThat(lines.next()).isEqualTo("event: answer");
    JsonNode data = Json.parse(lines.next().substring("data: ".length()));
    assertThat(lines.next()).isEmpty();
    return data;
  }

  @Test
  void aRefusedQueryOpensNoStream() throws IOException {
    RawHttp refused =
        RawHttp.send(
            URL, "POST /query/live", NotesServer.newToken(), NOTES.replace("list", "other"));

    assertThat(refused.status()).isEqualTo(400);
    assertThat(refused.code()).isEqualTo("QUERY_INVALID");
  }

  @Test
  void theCommandLineFollowsAQueryUntilItsTokenExpires() {
    var actor = Actor.of("wren", UUID.randomUUID().toString(), "writer");
    String token = SharedKey.inFolder(NotesServer.DATA).sign(actor, Instant.now().plusSeconds(4));
    new ServerClient(URL, token).post("/entities/desk.note", Map.of("title", "First"));

    CommandResult result =
        CommandResult.in(
            Map.of("DOCKET_URL", URL, "DOCKET_TOKEN", token),
            "query",
            "note",
            "--follow",
            "--json");

    assertThat(result.out().lines().map(line -> Json.parse(line).at("/rows/0/title").asString()))
        .containsExactly("First");
    assertThat(result.err()).contains("the token expired");
    assertThat(result.status()).isOne();
  }
}
