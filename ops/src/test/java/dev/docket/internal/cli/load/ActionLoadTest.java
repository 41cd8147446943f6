package dev.docket.internal.cli.load;

import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.action.GetOrigins;
import dev.docket.identity.Actor;
import dev.docket.identity.Roles;
import dev.docket.internal.cli.ClubTenant;
import dev.docket.internal.cli.CommandResult;
import dev.docket.internal.cli.FailingProxy;
import dev.docket.internal.json.Json;
import dev.docket.internal.server.Server;
import dev.docket.internal.token.SharedKey;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

class ActionLoadTest {
  private final ClubTenant club = new ClubTenant();

  @TempDir private Path folder;

  @BeforeEach
  void enrol() {
    club.run("act", "member.create", "a", "name=Ann", "email=ann@example.com");
    club.run("act", "member.create", "b", "name=Bob", "email=bob@example.com");
  }

  @Test
  void eachRowHasItsResultAndADryRunForetellsThem() throws IOException {
    String file =
        "Email;Months\r\nANN@example.com;5\r\nANN@example.com;5\r\nann@example.com;3\r\neve@example.com;1\r\n;1\r\nbob@example.com;2\r\n";

    CommandResult dry = load(file, "--dry-run");
    assertThat(paid()).containsExactly(0, 0);
    CommandResult real = load(file);

    assertThat(real.out().lines())
        .containsExactly(
            "row 2, a: applied: paid=5",
            "row 3, a: applied: paid=10",
            "row 4, a: refused: The check 'Limited' did not pass. (RULE_FAILED)",
            "row 5: refused: No Member that you can see has the email \"eve@example.com\". (NOT_FOUND)",
            "row 6: refused: The row names no Member. (NOT_FOUND)",
            "row 7, b: applied: paid=2",
            "3 applied, 0 applied already, 3 refused.");
    assertThat(real.status()).isEqualTo(1);
    assertThat(dry.out().replace("would be ", "").lines().limit(6))
        .isEqualTo(real.out().lines().limit(6).toList());
    assertThat(load(file).out()).contains("0 applied, 3 applied already, 3 refused.");
    assertThat(paid()).containsExactly(10, 2);
  }

  @Test
  void anotherPersonRepeatsNothingAndSeesNoRecordOfTheFirst() throws IOException {
    Path file = write("id,months\na,1\n");
    club.run("load", "member", file, "--action", "credit");
    String key = GetOrigins.ROW_KEY + "k";
    var request =
        Json.parse(
            "{\"source\": \"load\", \"idempotencyKey\": \"%s\", \"commands\": [{\"action\": \"club.member.dues.credit\", \"id\": \"b\", \"payload\": {\"months\": 1}}]}"
                .formatted(key));
    club.client().post("/actions/execute", request);

    assertThat(club.runBy("pat", "porter", "load", "--action", "member.credit", file).out())
        .contains("0 applied, 1 applied already");
    assertThat(
            club.client("pat", "porter")
                .send("POST", "/actions/execute", request)
                .body()
                .toString())
        .contains("IDEMPOTENCY_REUSE", "sameRequest")
        .doesNotContain("paid");
    assertThat(club.client("una", "usher").send("POST", "/actions/execute", request).status())
        .isEqualTo(403);
    assertThat(club.runBy("una", "usher", "load", "--action", "member.credit", file).err())
        .contains("ACCESS_DENIED");
    assertThat(paid()).containsExactly(1, 1);
  }

  @Test
  void aRunThatBrokeOffGoesOnWhereItStopped() throws IOException {
    Path file = write("id,months\na,1\na,1\na,1\n");
    try (FailingProxy relay = club.relay(request -> request.isExecute(2) ? 502 : 0)) {
      assertThat(club.run("load", "--action", "member.credit", file, "--url", relay.url()).err())
          .contains("Stopped with 1 applied");
    }

    JsonNode again =
        Json.parse(club.run("load", "--action", "member.credit", file, "--json").out());

    assertThat(again.path("rows").findValuesAsString("result"))
        .containsExactly("repeated", "applied", "applied");
    assertThat(paid()).containsExactly(3, 0);
  }

  @Test
  void anEqualRowOfAnotherFileWaitsForAChoice() throws IOException {
    load("id,months,day\na,1,1 May\n", "--ignore", "day");
    String june = "id,months,day\nb,1,1 June\na,1,1 June\n";

    assertThat(load(june, "--ignore", "day").out())
        .contains("row 3", "--skip-existing", "--batch", "Nothing was written");
    assertThat(load(june, "--ignore", "day", "--dry-run", "--skip-existing").out())
        .contains("1 to apply, 1 applied already");
    assertThat(load(june, "--ignore", "day", "--batch", "june").status()).isZero();
    assertThat(paid()).containsExactly(2, 1);
  }

  @Test
  void aKeyColumnSettlesFilesThatOverlap() throws IOException {
    load("Slip,member,months\nT1,a,1\nT2,a,1\n", "--key", "slip");

    assertThat(load("Slip,member,months\nT2,a,1\nT3,a,1\nT1,b,1\n", "--key", "slip").out())
        .contains(
            "row 2, a: applied already",
            "row 3, a: applied: paid=3",
            "row 4, b: refused: A row with this key and other values");
    assertThat(
            load("Slip,member,months\nT4,a,1\nT4,a,2\n,a,1\n8.71235E+17,a,1\n", "--key", "slip")
                .out())
        .contains("is in row 2 too", "The key is empty", "3 faults. Nothing was written.");
    assertThat(paid()).containsExactly(3, 0);
  }

  @Test
  void noRowIsAppliedAgainAfterItsActionAndItsEntityAreRenamed() throws IOException {
    String program =
        """
        blueprint: p
        modules:
          m:
            entities:
              bill:
                facets:
                  identity:
                    actions:
                      create: {roles: ["*"]}
                      pay: {roles: ["*"], input: {sum: {type: integer}}}
        """;
    String renamed =
        program
            .replace("bill:", "invoice:\n        renamedFrom: bill")
            .replace("pay: {", "settle: {renamedFrom: pay, ");
    Path data = folder.resolve("data");
    try (var server =
        Server.startIsolated(Map.of("docket.data", data.toString(), "server.port", "0"))) {
      String token =
          SharedKey.inFolder(data)
              .sign(Actor.of("cleo", "t", Roles.ADMIN), Instant.now().plusSeconds(600));
      Map<String, String> cleo = Map.of("DOCKET_URL", server.url(), "DOCKET_TOKEN", token);
      Path yaml = folder.resolve("p.yaml");
      Path keyed = Files.writeString(folder.resolve("keyed.csv"), "slip,id,sum\nT1,a,1\n");
      Path plain = write("id,sum\na,2\n");
      Function<String, String> loadBoth =
          action ->
              CommandResult.in(cleo, "load", "--action", action, keyed, "--key", "slip").out()
                  + CommandResult.in(cleo, "load", "--action", action, plain).out();
      CommandResult.in(cleo, "deploy", Files.writeString(yaml, program), "--url", server.url());
      CommandResult.in(cleo, "act", "bill.create", "a");
      assertThat(loadBoth.apply("bill.pay").lines())
          .filteredOn("row 2, a: applied"::equals)
          .hasSize(2);

      CommandResult.in(cleo, "deploy", Files.writeString(yaml, renamed), "--url", server.url());

      assertThat(loadBoth.apply("invoice.settle").lines())
          .filteredOn(line -> line.startsWith("row"))
          .containsExactly("row 2, a: applied already", "row 2, a: applied already");
    }
  }

  @Test
  void anErrorInTheFileStopsEveryRow() throws IOException {
    assertThat(load("id,months\na,1\nb,many\n").out()).contains("row 3, column months");
    assertThat(load("id,months,memo\na,1,x\n").out()).contains("would be lost");
    assertThat(load("months\n1\n").out()).contains("Head one id or email");
    assertThat(load("id,email,months\na,bob@example.com,1\n").out()).contains("could each name");
    assertThat(load("id,months\na,1\n", "--key", "slip").out())
        .contains("no column is headed slip");
    assertThat(paid()).containsExactly(0, 0);
  }

  @Test
  void anUpdateFindsItsInstanceByAFieldThatItAlsoTakes() throws IOException {
    club.run("load", "--action", "member.update", write("email,qty\nbob@example.com,7\n"));

    assertThat(club.members().get(1).path("qty").asInt()).isEqualTo(7);
  }

  private List<Integer> paid() {
    return club.members().valueStream().map(member -> member.path("paid").asInt()).toList();
  }

  private CommandResult load(String text, String... flags) throws IOException {
    return club.run(
        Stream.concat(Stream.of("load", "--action", "member.credit", write(text)), Stream.of(flags))
            .toArray());
  }

  private Path write(String text) throws IOException {
    return Files.writeString(folder.resolve("statement.csv"), text);
  }
}
