package dev.docket.internal.cli.action;

import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.action.ActionCommand;
import dev.docket.action.ActionRecord;
import dev.docket.action.ActionRequest;
import dev.docket.action.ExecuteActions;
import dev.docket.fixtures.RecordingAdapter;
import dev.docket.identity.Actor;
import dev.docket.identity.Roles;
import dev.docket.internal.cli.CommandResult;
import dev.docket.internal.cli.connection.ServerClient;
import dev.docket.internal.json.Json;
import dev.docket.internal.server.Server;
import dev.docket.internal.token.SharedKey;
import dev.docket.port.Outcome;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Operators' commands and the realtime stream, over HTTP. */
@Timeout(120)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class EffectsCommandTest {
  private static final String PROGRAM =
      """
      blueprint: p
      modules:
        m:
          entities:
            e:
              facets:
                identity:
                  fields: {word: {type: string}}
                  actions:
                    create:
                      roles: ["*"]
                      effects:
                        said: {adapter: realtime@1, when: has(self.word), payload: {word: self.word, roles: "'viewer'"}}
                        call: {adapter: webhook@1, target: far, when: "!has(self.word)"}
      """;

  private Path data;
  private Server server;
  private String tenant;

  @BeforeAll
  void serve(@TempDir Path data) throws IOException {
    this.data = data;
    var receiver = new RecordingAdapter("webhook@1");
    receiver.answer(delivery -> Outcome.permanent("NO", "No."));
    server =
        Server.startIsolated(
            Map.of(
                "docket.data",
                data.toString(),
                "server.port",
                "0",
                "docket.blueprint",
                Files.writeString(data.resolve("p.yaml"), PROGRAM).toString()),
            receiver);
  }

  @BeforeEach
  void enterNewTenant() {
    tenant = UUID.randomUUID().toString();
  }

  @AfterAll
  void stoppingEndsTheStreams() throws Exception {
    Iterator<String> open = stream(token("viewer", 600), null);
    server.close();
    assertThat(open).isExhausted();
  }

  @Test
  void anOperatorListsRetriesAndCancels() {
    String id = create(Map.of()).effects().get(0).effectId();
    assertThat(run(Roles.OPERATOR, "list", "--status=failed").out())
        .contains(id, "failed", "m.e.identity.create.call", "NO");
    assertThat(run(Roles.OPERATOR, "retry", id).out()).contains("pending");
    server.docket().deliverDue();
    assertThat(run(Roles.OPERATOR, "cancel", id).out()).contains("cancelled");
    assertThat(Json.parse(run(Roles.AUDITOR, "show", id).out()).findValuesAsString("kind"))
        .containsExactly("retried", "cancelled");
    assertThat(run(Roles.OPERATOR, "retry", id).err())
        .contains("INVALID_TRANSITION", "cancelled for good");
    assertThat(run(Roles.OPERATOR, "cancel", "nothing").err()).contains("NOT_FOUND");
    assertThat(run("viewer", "list"))
        .extracting(CommandResult::status, CommandResult::out)
        .containsExactly(1, "");
  }

  @Test
  void aStreamGivesWhatIsNewAndResumesAfterAnId() throws Exception {
    create(Map.of("word", "earlier"));
    Iterator<String> live = stream(token("viewer", 600), null);
    create(Map.of("word", "one\n\ndata: forged"));
    List<String> first = next(live);
    assertThat(first).hasSize(3).contains("event: said");
    assertThat(Json.parse(first.get(2).substring("data: ".length())).get("data"))
        .isEqualTo(Json.object().put("word", "one\n\ndata: forged"));

    List<String> words = IntStream.range(0, 60).mapToObj(n -> n + "x".repeat(500)).toList();
    server
        .docket()
        .call(
            new ExecuteActions(
                Actor.of("a", tenant),
                ActionRequest.of(
                    words.stream()
                        .map(word -> ActionCommand.of("m.e.create", null, Map.of("word", word)))
                        .toList())));
    server.docket().deliverDue();
    for (Iterator<String> lines :
        List.of(live, stream(token("viewer", 600), first.get(0).substring("id: ".length())))) {
      assertThat(
              Stream.generate(
                      () ->
                          Json.parse(next(lines).get(2).substring("data: ".length()))
                              .at("/data/word")
                              .asString())
                  .limit(words.size()))
          .containsExactlyInAnyOrderElementsOf(words);
    }
  }

  @Test
  void aStreamShowsNothingToOthersAndEndsWithItsToken() throws Exception {
    create(Map.of("word", "private"));
    assertThat(stream(token("other", 3), "0"))
        .toIterable()
        .noneMatch(line -> line.startsWith("data"));
    assertThat(
            new ServerClient(server.url(), token("viewer", 600))
                .send("GET", "/realtime", null, "Last-Event-ID", "x")
                .status())
        .isEqualTo(400);
    assertThat(new ServerClient(server.url(), "none").send("GET", "/realtime", null).status())
        .isEqualTo(401);
  }

  private ActionRecord create(Map<String, String> payload) {
    ActionRecord record =
        server
            .docket()
            .call(
                new ExecuteActions(
                    Actor.of("a", tenant),
                    ActionRequest.of(ActionCommand.of("m.e.create", null, payload))));
    server.docket().deliverDue();
    return record;
  }

  private String token(String role, int seconds) {
    return SharedKey.inFolder(data)
        .sign(Actor.of(role, tenant, role), Instant.now().plusSeconds(seconds));
  }

  private CommandResult run(String role, String... words) {
    return CommandResult.in(
        Map.of("DOCKET_TOKEN", token(role, 600)),
        Stream.of(List.of("effects"), List.of(words), List.of("--url=" + server.url()))
            .flatMap(List::stream)
            .toArray());
  }

  /** Without an id, its lines begin after the one that gives its place. */
  private Iterator<String> stream(String token, String lastId) throws Exception {
    var request =
        HttpRequest.newBuilder(URI.create(server.url() + "/realtime"))
            .header("Authorization", "Bearer " + token);
    if (lastId != null) {
      request.header("Last-Event-ID", lastId);
    }
    var response =
        HttpClient.newHttpClient().send(request.build(), HttpResponse.BodyHandlers.ofLines());
    assertThat(response.headers().firstValue("Content-Type")).contains("text/event-stream");
    Iterator<String> lines = response.body().iterator();
    if (lastId == null) {
      assertThat(lines.next() + lines.next()).matches("id: [0-9]+-[0-9a-f]{16}");
    }
    return lines;
  }

  /** The next event that has data. */
  private static List<String> next(Iterator<String> lines) {
    List<String> event = Stream.generate(lines::next).takeWhile(line -> !line.isEmpty()).toList();
    return event.size() > 1 ? event : next(lines);
  }
}
