package dev.docket.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.identity.Actor;
import dev.docket.identity.Roles;
import dev.docket.internal.cli.connection.ServerClient;
import dev.docket.internal.json.Json;
import dev.docket.internal.server.NotesServer;
import dev.docket.internal.token.SharedKey;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

class MaintenanceCommandsTest {
  private static final String URL = "--url=" + NotesServer.URL;
  private static final Map<String, String> ADMIN =
      Map.of(
          "DOCKET_TOKEN",
          SharedKey.inFolder(NotesServer.DATA)
              .sign(Actor.of("root", "ops", Roles.ADMIN), Instant.now().plusSeconds(3_600)));

  @TempDir Path folder;

  @Test
  void aServersLogIsSignedRebuiltExportedAndRestored() throws IOException {
    NotesServer.newClient()
        .post(
            "/actions/execute",
            Json.parse(
                "{\"commands\":[{\"action\":\"desk.note.create\",\"payload\":{\"title\":\"é\"}}]}"));
    Path checkpoint = Files.writeString(folder.resolve("kept.json"), ok("checkpoint", URL));
    String key = Json.parse(Files.readString(checkpoint)).get("publicKey").asString();
    assertThat(ok("rebuild", "instances", URL)).contains("Rebuilt instances");
    assertThat(ok("verify", URL, "--checkpoint", checkpoint))
        .contains("instances", "no --public-key");

    Path export = folder.resolve("log.ndjson");
    ok("export", export, URL);
    assertThat(Files.getPosixFilePermissions(export))
        .isEqualTo(PosixFilePermissions.fromString("rw-------"));
    assertThat(CommandResult.in(ADMIN, "export", export, URL).err()).contains("exists");
    assertThat(ok("verify", export, "--checkpoint", checkpoint, "--public-key", key)).contains(key);

    assertThat(Json.parse(ok("replay", export, "--json")).get("identical").asInt()).isPositive();

    Path data = folder.resolve("data");
    ok("import", export, "--data", data);
    ok("rebuild", "--data", data);
    ok("verify", "--data", data, "--checkpoint", checkpoint);
    Path again = Files.writeString(folder.resolve("again.ndjson"), "old");
    ok("export", again, "--data", data, "--force");
    assertThat(again).hasSameBinaryContentAs(export);
    assertThat(folder).isDirectoryNotContaining("glob:**.partial");
  }

  @Test
  void aTenantIsExportedAndThenRemovedOnlyWithAConfirmation() throws IOException {
    String tenant = "leaving/é";
    var writer =
        new ServerClient(
            NotesServer.URL,
            SharedKey.inFolder(NotesServer.DATA)
                .sign(Actor.of("wren", tenant, "writer"), Instant.now().plusSeconds(3_600)));
    JsonNode create =
        Json.parse(
            "{\"commands\":[{\"action\":\"desk.note.create\",\"payload\":{\"title\":\"last\"}}]}");
    writer.post("/actions/execute", create);

    Path export = folder.resolve("tenant.ndjson");
    ok("export", export, "--tenant", tenant, URL);
    ok("import", export, "--data", folder.resolve("data"));
    assertThat(
            ok("export", export, "--force", "--tenant", tenant, "--data", folder.resolve("data")))
        .contains("Exported " + (Files.readAllLines(export).size() - 2) + " events");
    assertThat(Json.parse(ok("replay", export, "--json")).get("identical").asInt()).isOne();
    assertThat(
            CommandResult.in(ADMIN, "export", folder.resolve("none"), "--tenant", "none", URL)
                .err())
        .contains("no tenant");

    assertThat(ok("tenant", "move", tenant, "--to", "main", URL)).contains("is on main");
    assertThat(CommandResult.in(ADMIN, "tenant", "move", tenant, "--to", "west", URL).err())
        .contains("There is no log", "This node has main");

    assertThat(CommandResult.in(ADMIN, "tenant", "remove", tenant, URL).err()).contains("--yes");
    assertThat(ok("tenant", "list", URL)).contains(tenant);
    assertThat(ok("tenant", "remove", tenant, "--yes", URL)).contains("Removed");

    assertThat(ok("tenant", "list", URL)).doesNotContain(tenant);
    assertThat(writer.send("POST", "/actions/execute", create).status()).isEqualTo(403);
    assertThat(
            new ServerClient(NotesServer.URL, ADMIN.get("DOCKET_TOKEN"))
                .send("POST", "/admin/jobs/remove", Map.of())
                .status())
        .isEqualTo(400);
  }

  @Test
  void aCutFileIsRefusedWithItsLineAndMakesNoFolder() throws IOException {
    Path cut =
        Files.writeString(
            folder.resolve("cut"), "\n{\"docket\":\"export\",\"format\":1,\"events\":9}\n");
    CommandResult run = CommandResult.of("import", cut, "--data", folder.resolve("data"));
    assertThat(run.status()).isEqualTo(1);
    assertThat(run.err()).contains("line 2", "cut short", "Nothing was imported");
    assertThat(folder.resolve("data")).doesNotExist();
    assertThat(CommandResult.of("verify", cut).status()).isEqualTo(1);
    assertThat(CommandResult.of("verify", cut, URL).status()).isEqualTo(2);
    assertThat(CommandResult.of("verify", "--data", folder).err()).contains("holds no log");
  }

  @Test
  void othersThanAdministratorsGetNothing() {
    Map<String, String> writer = Map.of("DOCKET_TOKEN", NotesServer.newToken());
    assertThat(CommandResult.in(writer, "export", folder.resolve("log"), URL).err())
        .contains("ACCESS_DENIED");
    assertThat(folder).isEmptyDirectory();
    assertThat(CommandResult.in(writer, "rebuild", URL).err()).contains("ACCESS_DENIED");
  }

  @Test
  void aMisspeltMemberIsRefusedRatherThanIgnored() {
    var client = new ServerClient(NotesServer.URL, ADMIN.get("DOCKET_TOKEN"));
    assertThat(client.send("POST", "/admin/verify", Map.of("chekpoint", 1)).status())
        .isEqualTo(400);
    assertThat(client.send("POST", "/admin/verify", Map.of("checkpoint", Map.of())).status())
        .isEqualTo(400);
    assertThat(client.send("GET", "/admin/jobs/none", null).status()).isEqualTo(404);
  }

  private static String ok(Object... arguments) {
    CommandResult run = CommandResult.in(ADMIN, arguments);
    assertThat(run.status()).as(run.out() + run.err()).isZero();
    return run.out();
  }
}
