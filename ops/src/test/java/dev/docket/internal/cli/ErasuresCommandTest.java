package dev.docket.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.action.ActionCommand;
import dev.docket.action.ActionRequest;
import dev.docket.action.ExecuteActions;
import dev.docket.identity.Actor;
import dev.docket.identity.Roles;
import dev.docket.jdbc.Location;
import dev.docket.runtime.DocketRuntime;
import dev.docket.runtime.DocketSettings;
import dev.docket.source.ProgramSource;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ErasuresCommandTest {
  private static final String UNMARKED =
      """
      blueprint: club
      roles: [clerk]
      modules:
        c:
          entities:
            member:
              facets:
                identity:
                  fields:
                    name: {type: string}
                    owes: {type: boolean, default: true}
                  actions:
                    create: {roles: [clerk]}
                    update: {roles: [clerk]}
      """;
  private static final String MARKED =
      UNMARKED.replace("{type: string}", "{type: string, personal: true}")
          + "              erase: {roles: [clerk], rules: {settled: {check: '!self.owes'}}}\n";

  @TempDir Path folder;

  @Test
  void aBackupFromBeforeTheMarkLosesTheSubjectsThatWereErasedSince() throws IOException {
    Path live = folder.resolve("live");
    Path backup = folder.resolve("monday.ndjson");
    try (var docket = DocketRuntime.start(DocketSettings.of(Location.folder(live)));
        OutputStream out = Files.newOutputStream(backup)) {
      docket.deployFile(ProgramSource.ofText("club.yaml", UNMARKED));
      commit(docket, "north", "create", "a", Map.of("name", "quokka"));
      commit(docket, "south", "create", "a", Map.of("name", "numbat"));
      docket.export(Actor.of("root", "ops", Roles.ADMIN), out);
      docket.deployFile(ProgramSource.ofText("club.yaml", MARKED));
      commit(docket, "north", "update", "a", Map.of("owes", false));
      commit(docket, "north", "erase", "a", Map.of());
      commit(docket, "north", "create", "b", Map.of("name", "wombat", "owes", false));
      commit(docket, "north", "erase", "b", Map.of());
    }
    Path list = folder.resolve("erasures.json");
    Files.writeString(
        list, "\uFEFF" + ok("erasures", "list", "--data", live).replace("\n", "\r\n"));
    Path restored = folder.resolve("restored");
    assertThat(CommandResult.of("import", backup, "--data", restored).err())
        .contains("docket erasures apply");

    assertThat(CommandResult.of("erasures", "apply", list, "--data", restored).err())
        .contains("c.member.identity.name", "Deploy the newer program first");
    ok("deploy", Files.writeString(folder.resolve("club.yaml"), MARKED), "--data", restored);
    assertThat(ok("erasures", "apply", list, "--data", restored))
        .contains("Erased 1. Erased already: 0. Not in the store: 1. Failed: 0.");

    assertThat(ok("erasures", "apply", list, "--data", restored))
        .contains("Erased 0. Erased already: 1.");
    assertThat(ok("erasures", "apply", list, "--data", live))
        .contains("Erased 0. Erased already: 2.");
    ok("verify", "--data", restored);
    ok("export", backup, "--data", restored, "--force");
    assertThat(backup).content().contains("numbat").doesNotContain("quokka");
  }

  @Test
  void aFileThatIsNoListIsRefused() throws IOException {
    Path file =
        Files.writeString(folder.resolve("x.json"), "{\"personal\": [], \"erasures\": [{}]}");
    assertThat(CommandResult.of("erasures", "apply", file, "--data", folder).err())
        .contains("x.json: is not what 'docket erasures list' prints");
  }

  private static void commit(
      DocketRuntime docket, String tenant, String action, String id, Map<String, Object> payload) {
    var request = ActionRequest.of(ActionCommand.of("c.member." + action, id, payload));
    assertThat(docket.call(new ExecuteActions(Actor.of("cy", tenant, "clerk"), request)).error())
        .isNull();
  }

  private static String ok(Object... arguments) {
    CommandResult run = CommandResult.of(arguments);
    assertThat(run.status()).as(run.out() + run.err()).isZero();
    return run.out();
  }
}
