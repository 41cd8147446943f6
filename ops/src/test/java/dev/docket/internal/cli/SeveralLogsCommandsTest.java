package dev.docket.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.action.ActionCommand;
import dev.docket.action.ActionRequest;
import dev.docket.action.ExecuteActions;
import dev.docket.bench.LocalPostgres;
import dev.docket.identity.Actor;
import dev.docket.internal.json.Json;
import dev.docket.jdbc.Location;
import dev.docket.runtime.DocketRuntime;
import dev.docket.runtime.DocketSettings;
import dev.docket.source.ProgramSource;
import dev.docket.testing.Shared;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The maintenance commands on two logs, with the settings that the environment gives. */
class SeveralLogsCommandsTest {

  private static final String PROGRAM =
      """
      blueprint: people
      roles: [clerk]
      modules:
        desk:
          entities:
            person:
              facets:
                identity:
                  fields: {name: {type: string, personal: true}}
                  actions: {create: {roles: [clerk]}, erase: {roles: [clerk]}}
      """;

  private static LocalPostgres postgres;

  @TempDir Path folder;

  @BeforeAll
  static void start() {
    Shared.require(
        System.getenv("DOCKET_TEST_PG") != null,
        "set DOCKET_TEST_PG where PostgreSQL is installed, to test several logs");
    postgres = new LocalPostgres();
  }

  @AfterAll
  static void stop() {
    if (postgres != null) {
      postgres.close();
    }
  }

  private record Databases(String main, String east) {
    Databases() {
      this(postgres.newDatabase(), postgres.newDatabase());
    }

    CommandResult run(Object... arguments) {
      return CommandResult.in(Map.of("DOCKET_DB", main, "DOCKET_LOGS_EAST_DB", east), arguments);
    }

    String ok(Object... arguments) {
      CommandResult result = run(arguments);
      assertThat(result.status()).as(result.out() + result.err()).isZero();
      return result.out();
    }

    void act(String action, Map<String, ?> payload) {
      var settings = DocketSettings.of(Location.url(main)).withLog("east", Location.url(east));
      try (var docket = DocketRuntime.start(settings)) {
        docket.deployFile(ProgramSource.ofText("people.yaml", PROGRAM));
        for (String tenant : List.of("on-main", "on-east")) {
          var request = ActionRequest.of(ActionCommand.of("desk.person." + action, "p", payload));
          assertThat(
                  docket.call(new ExecuteActions(Actor.of("c", tenant, "clerk"), request)).error())
              .isNull();
        }
      }
    }
  }

  @Test
  void bothLogsAreSignedExportedRestoredAndErasedAgain() throws IOException {
    var live = new Databases();
    live.act("create", Map.of("name", "Ann"));
    Path signed =
        Files.writeString(folder.resolve("kept.json"), live.ok("checkpoint", "--data", folder));
    Path export = folder.resolve("logs.ndjson");
    assertThat(live.ok("export", export)).contains("The log main has", "The log east has");
    assertThat(live.ok("verify", export, "--checkpoint", signed))
        .contains("main holds the checkpoint", "east holds the checkpoint");
    assertThat(Json.parse(live.ok("replay", export, "--json")).get("identical").asInt())
        .isEqualTo(2);
    live.act("erase", Map.of());
    Path erasures = Files.writeString(folder.resolve("erasures.json"), live.ok("erasures", "list"));

    var restored = new Databases();
    assertThat(CommandResult.of("import", export, "--db", restored.main()).err())
        .contains("DOCKET_LOGS_EAST_DB");
    restored.ok("import", export, "--log", "east");
    restored.ok("import", export);
    assertThat(restored.run("import", export).err()).contains("main holds a log already");
    assertThat(restored.ok("erasures", "apply", erasures)).contains("Erased 2.");
    restored.ok("rebuild", "directory");
    restored.ok("verify", "--checkpoint", signed);
  }

  @Test
  void noCommandPassesOverALogUnlessItIsToldTo() throws Exception {
    var live = new Databases();
    live.act("create", Map.of("name", "Ann"));
    Path export = folder.resolve("logs.ndjson");
    assertThat(CommandResult.of("export", export, "--db", live.main()).err())
        .contains("DOCKET_LOGS_EAST_DB", "--log main");
    assertThat(new Databases(live.main(), live.main()).run("verify").err())
        .contains("east is not one that main lists");

    live.ok("export", export);
    List<String> lines = Files.readAllLines(export);
    int endOfEast =
        lines.indexOf(
            lines.stream().filter(line -> line.startsWith("{\"end\"")).findFirst().orElseThrow());
    Files.write(export, lines.subList(0, endOfEast + 1));
    assertThat(live.run("verify", export).out()).contains("In the log main", "Not verified");

    try (Connection east = DriverManager.getConnection(live.east())) {
      east.createStatement().execute("update docket_head set time_us = 0");
    }
    assertThat(live.run("verify").out()).contains("In the log east", "Not verified");
    assertThat(CommandResult.of("verify", "--db", live.east()).status()).isOne();
    live.ok("verify", "--log", "main");
  }
}
