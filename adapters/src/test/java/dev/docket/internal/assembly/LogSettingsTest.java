package dev.docket.internal.assembly;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.docket.error.StartupException;
import dev.docket.internal.store.TestDatabases;
import dev.docket.jdbc.Location;
import dev.docket.runtime.DocketSettings;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LogSettingsTest {

  @TempDir static Path folder;

  private static Location at(String name) {
    return Location.folder(folder.resolve(name));
  }

  private static DocketSettings logs(String main, String east, String west) {
    return DocketSettings.of(at(main)).withLog("east", at(east)).withLog("west", at(west));
  }

  @BeforeAll
  static void write() {
    try (var docket = Pads.start(logs("main", "east", "west"))) {
      List.of("a", "b", "c").forEach(tenant -> docket.call(Pads.create(tenant, tenant)));
    }
    Pads.start(DocketSettings.of(at("alone"))).close();
    DocketAssembly.start(DocketSettings.of(at("other")).withLog("east", at("other-east"))).close();
  }

  private static void assertRefused(DocketSettings settings, String cause) {
    assertThatThrownBy(() -> DocketAssembly.start(settings))
        .isInstanceOf(StartupException.class)
        .hasMessageContaining(cause);
  }

  @Test
  void eachMistakeIsRefusedAndNothingIsLost() {
    assertRefused(logs("main", "east", "east"), "east and west have the same database");
    assertRefused(logs("main", "west", "east"), "The database of the log east is the log west");
    assertRefused(logs("east", "main", "west"), "--db (docket.db) is the log east");
    assertRefused(DocketSettings.of(at("east")), "--db (docket.db) is the log east");
    assertRefused(logs("main", "other-east", "west"), "of another Docket");
    assertRefused(logs("new", "east", "west"), "of another Docket");
    assertRefused(logs("main", "empty", "west"), "east is empty");
    assertRefused(logs("main", "east", "west").withLog("north", at("alone")), "history of its own");
    assertRefused(DocketSettings.of(at("main")).withLog("east", at("east")), "DOCKET_LOGS_WEST_DB");

    try (var docket = DocketAssembly.start(logs("main", "east", "west"))) {
      assertThat(Pads.placements(docket)).isEqualTo(Map.of("a", "main", "b", "east", "c", "west"));
      assertThat(Pads.texts(docket, "c")).containsExactly("c");
    }
  }

  @Test
  void twoSpellingsOfOneDatabaseAreRefused() {
    String url = TestDatabases.postgresUrl();
    assertRefused(
        DocketSettings.of(Location.url(url)).withLog("east", Location.url(url + "&loginTimeout=9")),
        "The database of the log east is the log main");
  }

  @Test
  void aLogTakesItsUserFromItsSettingsThenItsUrlThenMain() {
    String url = "jdbc:postgresql://db/docket";
    assertThat(
            LogLocations.read(
                Map.of(
                    "EU_WEST_DB",
                    url,
                    "EU_WEST_DB_PASSWORD",
                    "own",
                    "east.db",
                    url + "?user=url",
                    "north.db",
                    url,
                    "north.db-user",
                    "own"),
                "main",
                "secret"))
        .isEqualTo(
            Map.of(
                "eu-west", Location.url(url, "main", "own"),
                "east", Location.url(url + "?user=url", null, "secret"),
                "north", Location.url(url, "own", "secret")));
  }

  @Test
  void logsOnOneServerDivideItsConnections() {
    Location alone = Location.url("jdbc:postgresql://other/docket?sslrootcert=/etc/ca.pem");
    var settings = DocketSettings.of(alone);
    for (int i = 0; i < 16; i++) {
      settings =
          settings.withLog("l" + i, Location.url("jdbc:postgresql://db/l" + i + "?options=/" + i));
    }

    assertThat(LogShare.of("main", alone, settings).readConnections()).isEqualTo(14);
    assertThat(LogShare.of("l3", settings.logs().get("l3"), settings).readConnections())
        .isEqualTo(2);
  }

  @Test
  void aMalformedSettingIsNamed() {
    assertThatThrownBy(() -> LogLocations.read(Map.of("east.url", "x"), null, null))
        .hasMessageContaining("east.url");
    assertThatThrownBy(() -> LogLocations.read(Map.of("east.db-user", "x"), null, null))
        .hasMessageContaining("DOCKET_LOGS_EAST_DB");
    assertThatThrownBy(() -> DocketSettings.of(at("main")).withLog("main", at("east")))
        .hasMessageContaining("cannot be named main");
  }
}
