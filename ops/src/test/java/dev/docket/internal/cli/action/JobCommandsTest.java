package dev.docket.internal.cli.action;

import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.bulk.BulkRequest;
import dev.docket.identity.Actor;
import dev.docket.identity.Roles;
import dev.docket.internal.cli.CommandResult;
import dev.docket.internal.cli.connection.ServerClient;
import dev.docket.internal.server.Server;
import dev.docket.internal.token.SharedKey;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.node.ObjectNode;

/**
 * Jobs and schedules from the command line, over HTTP, on a server that runs them in the
 * background.
 */
@Timeout(120)
class JobCommandsTest {

  private static final String PROGRAM =
      """
      blueprint: p
      modules:
        m:
          schedules:
            yearly: {cron: "0 0 1 1 *", action: e.grow, payload: {by: 10}}
          entities:
            e:
              facets:
                identity:
                  fields: {size: {type: integer}}
                  actions:
                    create: {roles: ["*"]}
                    grow:
                      roles: ["*", "docket:system"]
                      input: {by: {type: integer}}
                      rules: {small: {check: self.size < 3}}
                      set: {size: self.size + input.by}
              projections:
                list: {roles: ["*"], fields: [size]}
      """;

  @Test
  void anOperatorTriesRunsAndInspectsAJobAndASchedule(@TempDir Path data) throws IOException {
    String program = Files.writeString(data.resolve("p.yaml"), PROGRAM).toString();
    try (var server =
        Server.startIsolated(
            Map.of(
                "docket.data", data.toString(), "server.port", "0", "docket.blueprint", program))) {
      String token =
          SharedKey.inFolder(data)
              .sign(Actor.of("olga", "t", Roles.OPERATOR), Instant.now().plusSeconds(600));
      Function<String, CommandResult> docket =
          line ->
              CommandResult.in(
                  Map.of("DOCKET_TOKEN", token, "DOCKET_URL", server.url()),
                  (Object[]) line.split(" ", -1));
      List.of("a size=1", "b size=2", "c size=3")
          .forEach(words -> docket.apply("act e.create " + words));

      assertThat(docket.apply("act e.grow by=5 --where size>1 --dry-run").out().lines())
          .containsExactly(
              "b  would commit",
              "c  would be refused  RULE_FAILED: The check 'Small' did not pass.");
      CommandResult done = docket.apply("act e.grow by=5 --where size>1 --key k");
      assertThat(done.status()).isEqualTo(1);
      assertThat(done.out())
          .contains("c  refused  RULE_FAILED", "done", "2 selected, 1 committed, 1 refused");
      assertThat(docket.apply("act e.grow by=5 --where size>1 --key k").out())
          .isEqualTo(done.out());
      String id = docket.apply("jobs list").out().split(" ", -1)[0];
      assertThat(docket.apply("jobs show --all " + id).out())
          .contains("b  committed  record", "c  refused");
      assertThat(docket.apply("jobs cancel " + id).out()).contains("done");
      assertThat(docket.apply("act e.grow a by=5 --all").status()).isEqualTo(2);

      assertThat(docket.apply("schedules --run yearly").out())
          .contains("m.yearly by olga", "1 committed, 2 refused");
      assertThat(docket.apply("schedules").out())
          .contains("0 0 1 1 *", "-01-01T00:00Z", "done: 3 selected");
      assertThat(docket.apply("query e --select size --csv").out()).contains(",11", ",7", ",3");

      var client = new ServerClient(server.url(), token);
      assertThat(client.get("/manifest").at("/modules/0/schedules/0/cron").asString())
          .isEqualTo("0 0 1 1 *");
      ObjectNode request = BulkRequest.of("m.e.identity.grow", "list", Map.of("by", 1)).toJson();
      assertThat(client.send("POST", "/jobs?dryRun=true", request).status()).isEqualTo(400);
      assertThat(client.send("POST", "/jobs", request.put("where", "size > 1")).status())
          .isEqualTo(400);
    }
  }

  @Test
  void aScenarioCrossesFiringsAndExpectsTheirRefusals(@TempDir Path folder) throws IOException {
    Path program = Files.writeString(folder.resolve("p.yaml"), PROGRAM);
    Files.writeString(
        folder.resolve("p.test.yaml"),
        """
        actors: {ann: []}
        given:
          - {as: ann, action: m.e.create, id: a, payload: {size: 1}}
          - {wait: P800D}
        scenarios:
          Right: {then: {refusals: [{schedule: m.yearly, at: "2032-01-01T00:00:00Z", id: a, code: RULE_FAILED}]}}
          Wrong: {then: {refusals: []}}
        """);

    assertThat(CommandResult.in(Map.of(), "test", program).out())
        .contains("1 passed", "refusals: expected []");
  }
}
