package dev.docket.internal.cli.program;

import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.action.ActionCommand;
import dev.docket.action.ActionRequest;
import dev.docket.action.ExecuteActions;
import dev.docket.identity.Actor;
import dev.docket.identity.Roles;
import dev.docket.internal.cli.CommandResult;
import dev.docket.internal.cli.connection.ServerClient;
import dev.docket.internal.json.Json;
import dev.docket.internal.server.NotesServer;
import dev.docket.internal.token.SharedKey;
import dev.docket.jdbc.Location;
import dev.docket.runtime.DocketRuntime;
import dev.docket.runtime.DocketSettings;
import dev.docket.source.ProgramSource;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReplayCommandTest {
  @TempDir Path folder;

  @Test
  void replaysEveryTenantOfAFolderAndExitsWith1WhenAProposalChangesAny() throws IOException {
    Path data = folder.resolve("data");
    try (var docket = DocketRuntime.start(DocketSettings.of(Location.folder(data)))) {
      docket.deployFile(ProgramSource.read(NotesServer.PROGRAM));
      for (String tenant : List.of("east", "west")) {
        docket.call(
            new ExecuteActions(
                Actor.of("wren", tenant, "writer"),
                ActionRequest.of(
                    ActionCommand.of("desk.note.create", "n", Map.of("title", "x")),
                    ActionCommand.of(
                        "desk.note.filing.charge",
                        "n",
                        Map.of("amount", tenant.equals("east") ? 1 : 9)))));
      }
    }

    CommandResult plain = CommandResult.of("replay", "--data", data);
    assertThat(plain.status()).isZero();
    assertThat(plain.out())
        .contains("Records: 2 replayed, 2 identical", "Admissions: 1 replayed, 1 identical");
    CommandResult whatIf = CommandResult.of("replay", "--data", data, "--against", stricter());
    assertThat(whatIf.status()).isEqualTo(1);
    assertThat(whatIf.out())
        .contains(
            "desk.note.filing.charge.positive: 1",
            "(east) outcome: was committed, now denied (RULE_FAILED)");
    CommandResult dryRun =
        CommandResult.of("deploy", stricter(), "--data", data, "--dry-run", "--replay");
    assertThat(dryRun.status()).isZero();
    assertThat(dryRun.out())
        .contains("Nothing was changed.", "desk.note.filing.charge.positive: 1");
    assertThat(
            CommandResult.of("replay", "--data", data, "--since", "2999-01-01T00:00:00+01:00")
                .out())
        .contains("Records: 0 replayed");
    assertThat(CommandResult.of("replay", "--data", data, "--since", "P1M").err())
        .contains("such as P30D");
  }

  @Test
  void anAuditorSearchesAndReplaysTheirTenantOverHttp() throws IOException {
    String token =
        SharedKey.inFolder(NotesServer.DATA)
            .sign(
                Actor.of("wren", UUID.randomUUID().toString(), "writer", Roles.AUDITOR),
                Instant.now().plusSeconds(600));
    var client = new ServerClient(NotesServer.URL, token);
    client.post("/entities/desk.note?id=a%2Fb", Map.of("title", "x"));
    String charged =
        client
            .post(
                "/actions/execute",
                Map.of(
                    "commands",
                    List.of(
                        Map.of(
                            "action",
                            "desk.note.filing.charge",
                            "id",
                            "a/b",
                            "payload",
                            Map.of("amount", 1)))))
            .path("recordId")
            .asString();

    assertThat(
            client
                .get(
                    "/audit/records?entity=desk.note&id=a%2Fb&status=committed&actor=&from=2001-01-01T00:00:00Z&limit=1")
                .at("/records/0/recordId")
                .asString())
        .isEqualTo(charged);
    assertThat(
            client
                .get("/audit/instances/desk.note/a%2Fb")
                .at("/versions/0/changes/0/after")
                .asString())
        .isEqualTo("1.00");
    assertThat(client.get("/audit/records/" + charged + "/chain").path("links")).hasSize(1);
    for (String wrong :
        List.of(
            "status=done",
            "limit=many",
            "limit=201",
            "from=today",
            "id=a",
            "after=x",
            "entity=no.such&id=a",
            "colour=red")) {
      assertThat(client.send("GET", "/audit/records?" + wrong, null).status())
          .as(wrong)
          .isEqualTo(400);
    }
    for (Map<String, Object> wrong :
        List.of(
            Map.<String, Object>of("records", "all"),
            Map.<String, Object>of("blueprint", 1),
            Map.<String, Object>of("since", "today"),
            Map.<String, Object>of("since", 5),
            Map.<String, Object>of("since", "2030-01-01T00:00:00Z", "records", List.of(charged)),
            Map.<String, Object>of("record", 1))) {
      assertThat(client.send("POST", "/audit/replay", wrong).status())
          .as("%s", wrong)
          .isEqualTo(400);
    }
    Map<String, String> environment = Map.of("DOCKET_TOKEN", token);
    assertThat(CommandResult.in(environment, "replay", "--url", NotesServer.URL).out())
        .contains("Records: 2 replayed, 2 identical");
    CommandResult whatIf =
        CommandResult.in(
            environment,
            "replay",
            "--url",
            NotesServer.URL,
            "--record",
            charged,
            "--against",
            stricter(),
            "--json");
    assertThat(whatIf.status()).isEqualTo(1);
    assertThat(Json.parse(whatIf.out()).at("/diverged/0/recordId").asString()).isEqualTo(charged);
  }

  private Path stricter() throws IOException {
    return Files.writeString(
        folder.resolve("stricter.yaml"),
        Files.readString(NotesServer.PROGRAM).replace("input.amount > 0", "input.amount > 5"));
  }
}
