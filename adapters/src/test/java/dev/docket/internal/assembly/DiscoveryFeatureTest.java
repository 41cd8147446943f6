package dev.docket.internal.assembly;

import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.action.ActionCommand;
import dev.docket.action.ActionRequest;
import dev.docket.action.ExecuteActions;
import dev.docket.discovery.GetCapabilities;
import dev.docket.discovery.GetManifest;
import dev.docket.discovery.GetOpenApi;
import dev.docket.discovery.Manifest;
import dev.docket.identity.Actor;
import dev.docket.internal.json.Json;
import dev.docket.jdbc.Location;
import dev.docket.port.Capabilities;
import dev.docket.runtime.DocketRuntime;
import dev.docket.runtime.DocketSettings;
import dev.docket.source.ProgramSource;
import java.util.Map;
import org.junit.jupiter.api.Test;

class DiscoveryFeatureTest {
  private static final Actor OWNER = Actor.of("olga", "north", "keeper");
  private static final String PROGRAM =
      """
      blueprint: doors
      roles: [keeper]
      modules:
        house:
          entities:
            door:
              facets:
                identity:
                  actions:
                    create: {roles: [keeper]}
                    delete: {roles: [keeper]}
      """;

  @Test
  void theManifestHasFormerNamesAndTheKeysOfReports() {
    try (DocketRuntime docket = DocketRuntime.start(DocketSettings.of(Location.memory()))) {
      docket.deployFile(ProgramSource.ofText("doors.yaml", PROGRAM));
      String gate =
          """
          gate:
                  renamedFrom: door
                  projections:
                    worn: {roles: [keeper], group: {by: [{field: version, bounds: [5], as: wear}]}}
          """;
      docket.deployFile(ProgramSource.ofText("doors.yaml", PROGRAM.replace("door:\n", gate)));

      var manifest = Json.tree(docket.call(new GetManifest(OWNER)));
      assertThat(manifest.at("/entities/0/renamedFrom").asString()).isEqualTo("house.door");
      assertThat(manifest.at("/projections/0/groupedBy/0/name").asString()).isEqualTo("wear");
      assertThat(manifest.at("/projections/0/groupedBy/0/bounds")).hasToString("[5]");
    }
  }

  @Test
  void discoveryFollowsTheLiveProgramAndKeepsToTheCallersTenant() {
    try (DocketRuntime docket = DocketRuntime.start(DocketSettings.of(Location.memory()))) {
      assertThat(docket.call(new GetManifest(OWNER)).generation()).isZero();

      docket.deployFile(ProgramSource.ofText("doors.yaml", PROGRAM));
      docket.call(
          new ExecuteActions(
              OWNER, ActionRequest.of(ActionCommand.of("house.door.create", "front", Map.of()))));

      Manifest manifest = docket.call(new GetManifest(OWNER));
      assertThat(manifest.generation()).isEqualTo(1);
      assertThat(manifest.adapters())
          .extracting(Capabilities::port)
          .contains("storage", "evidence", "effect");
      assertThat(manifest.adapters())
          .extracting(adapter -> adapter.port() + " " + adapter.name())
          .contains("effect webhook@1")
          .doesNotHaveDuplicates();
      assertThat(Json.tree(docket.call(new GetOpenApi(OWNER))).at("/info/version").asString())
          .isEqualTo(manifest.revision());
      assertThat(docket.call(new GetCapabilities(OWNER, "house.door", "front")).actions())
          .singleElement()
          .returns(true, action -> action.available());
      assertThat(
              docket
                  .call(
                      new GetCapabilities(
                          Actor.of("olga", "south", "keeper"), "house.door", "front"))
                  .actions())
          .singleElement()
          .returns("NOT_FOUND", action -> action.error().code());
    }
  }
}
