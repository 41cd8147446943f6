package dev.docket.internal.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.identity.Actor;
import dev.docket.identity.Roles;
import dev.docket.internal.cli.connection.ServerClient;
import dev.docket.internal.json.Json;
import dev.docket.internal.token.SharedKey;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

@Timeout(60)
class DomainEventRoutesTest {
  private static final String TRACE = "00-4bf92f3577b34da6a3ce929d0e0e4736-00f067aa0ba902b7-01";

  private final String tenant = UUID.randomUUID().toString();
  private final ServerClient writer = new ServerClient(NotesServer.URL, token("writer"));
  private final ServerClient subscriber =
      new ServerClient(NotesServer.URL, token(Roles.SUBSCRIBER));

  @Test
  void pagesGiveEachOfTheTenantsEventsOnceAndInOrder() {
    String token = subscriber.get("/events?after=now").get("token").asString();
    charge(writer, "a", "1.10", "2.20");
    charge(NotesServer.newClient(), "foreign", "9.00");
    charge(writer, "b", "3.30");

    List<String> seen = new ArrayList<>();
    JsonNode page;
    do {
      page = subscriber.get("/events?limit=1&after=" + token);
      page.get("entries").forEach(entry -> seen.add(describe(entry)));
      token = page.get("token").asString();
    } while (page.get("more").asBoolean());

    assertThat(seen).containsExactly("Charged a 1.10", "Charged a 2.20", "Charged b 3.30");
    assertThat(subscriber.get("/events?after=" + token).get("entries")).isEmpty();
  }

  @Test
  void aStreamGoesOnFromItsLastIdAndFollowsCommits() throws Exception {
    Instant start = Instant.now();
    charge(writer, "a", "1.10", "2.20");
    JsonNode first = subscriber.get("/events?after=" + start).get("entries").get(0);
    assertThat(first.get("correlationId").asString()).isEqualTo("c-a");
    assertThat(first.get("traceparent").asString()).isEqualTo(TRACE);
    var request =
        HttpRequest.newBuilder(URI.create(NotesServer.URL + "/events/live?after=now"))
            .header("Authorization", "Bearer " + token(Roles.SUBSCRIBER))
            .header("Last-Event-ID", first.get("token").asString());

    try (Stream<String> lines =
        HttpClient.newHttpClient()
            .send(request.build(), HttpResponse.BodyHandlers.ofLines())
            .body()) {
      Iterator<JsonNode> events =
          lines
              .filter(line -> line.startsWith("data: "))
              .map(line -> Json.parse(line.substring(6)))
              .iterator();
      JsonNode second = events.next();
      assertThat(describe(second)).isEqualTo("Charged a 2.20");
      assertThat(second.get("correlationId").asString()).isEqualTo("c-a");
      charge(writer, "b", "3.30");
      assertThat(describe(events.next())).isEqualTo("Charged b 3.30");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "writer, /events, 403",
    "writer, /events/live, 403",
    "docket:auditor, /events, 200",
    "docket:subscriber, /events?after=yesterday, 400",
    "docket:subscriber, /events?limit=1001, 400",
    "docket:subscriber, /events?after=16777216-0123456789abcdef-0, 404",
    "docket:subscriber, /events/live?after=16777216-0123456789abcdef-0, 404"
  })
  void theRoleAndTheTokenAreChecked(String role, String path, int status) throws IOException {
    RawHttp answer = RawHttp.send(NotesServer.URL, "GET " + path, token(role), "");

    assertThat(answer.status()).isEqualTo(status);
    if (status == 404) {
      assertThat(answer.body()).contains("\"resumeAt\":\"1970-01-01T00:00:00.000001Z\"");
    }
  }

  private static String describe(JsonNode entry) {
    JsonNode event = entry.get("event");
    return String.join(
        " ",
        event.get("name").asString(),
        event.get("id").asString(),
        event.at("/payload/amount").asString());
  }

  private static void charge(ServerClient client, String id, String... amounts) {
    List<Object> commands = new ArrayList<>();
    commands.add(Map.of("action", "desk.note.create", "id", id, "payload", Map.of("title", "T")));
    for (String amount : amounts) {
      commands.add(
          Map.of(
              "action", "desk.note.filing.charge", "id", id, "payload", Map.of("amount", amount)));
    }
    client.post(
        "/actions/execute",
        Map.of(
            "commands",
            commands,
            "lineage",
            Map.of("correlationId", "c-" + id, "traceparent", TRACE)));
  }

  private String token(String role) {
    return SharedKey.inFolder(NotesServer.DATA)
        .sign(Actor.of("wren", tenant, role), Instant.now().plusSeconds(600));
  }
}
