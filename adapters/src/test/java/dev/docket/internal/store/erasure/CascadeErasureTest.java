package dev.docket.internal.store.erasure;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.action.ActionCommand;
import dev.docket.action.ActionRequest;
import dev.docket.action.ExecuteActions;
import dev.docket.deployment.ApplyDeployment;
import dev.docket.identity.Actor;
import dev.docket.identity.Roles;
import dev.docket.internal.assembly.DocketAssembly;
import dev.docket.internal.assembly.TestRuntimes;
import dev.docket.internal.store.DatabaseVendor;
import java.io.ByteArrayOutputStream;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class CascadeErasureTest {
  private static final String PROGRAM =
      """
      blueprint: club
      roles: [clerk]
      modules:
        c:
          entities:
            team:
              facets:
                identity:
                  actions: {create: {roles: [clerk]}, delete: {roles: [clerk]}}
            member:
              facets:
                identity:
                  fields:
                    team: {type: ref, to: team, onDelete: cascade}
                    name: {type: string, personal: true}
                  actions:
                    create: {roles: [clerk]}
                    erase: {roles: [clerk]}
                    delete:
                      emit: {Left: {name: self.name}}
                      then: [{action: notice.create, payload: {text: self.name}}]
            notice:
              facets:
                identity:
                  actions:
                    create: {input: {text: {type: string}}, emit: {Posted: {text: input.text}}}
      """;

  @Test
  void whatACascadeDidWithASubjectsValuesIsErased() {
    Actor clerk = Actor.of("cleo", "t", "clerk", Roles.ADMIN);
    try (DocketAssembly docket =
        TestRuntimes.start(DatabaseVendor.H2, Clock.systemUTC(), List.of())) {
      docket.call(ApplyDeployment.of(clerk, PROGRAM, "first"));
      for (ActionCommand command :
          List.of(
              ActionCommand.of("c.team.create", "t", Map.of()),
              ActionCommand.of("c.member.create", "m", Map.of("team", "t", "name", "Secret Name")),
              ActionCommand.of("c.team.delete", "t", Map.of()),
              ActionCommand.of("c.member.erase", "m", Map.of()))) {
        assertThat(docket.call(new ExecuteActions(clerk, ActionRequest.of(command))).error())
            .isNull();
      }
      var log = new ByteArrayOutputStream();
      docket.export(clerk, log);

      assertThat(log.toString(UTF_8)).contains("Left", "Posted").doesNotContain("Secret Name");
    }
  }
}
