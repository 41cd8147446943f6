package dev.docket.internal.cli.program;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.action.ActionCommand;
import dev.docket.action.ActionRequest;
import dev.docket.action.ExecuteActions;
import dev.docket.fixtures.SamplePrograms;
import dev.docket.identity.Actor;
import dev.docket.identity.Roles;
import dev.docket.internal.cli.CommandResult;
import dev.docket.internal.cli.connection.ServerClient;
import dev.docket.internal.json.Json;
import dev.docket.internal.server.Server;
import dev.docket.internal.token.SharedKey;
import dev.docket.internal.transport.protocol.DeploymentMethods;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

class DeployCommandTest {
  private static final String LEDGER = SamplePrograms.text("ledger.yaml");

  @TempDir static Path folder;
  private static Server server;
  private static String token;

  @BeforeAll
  static void serve() {
    server =
        Server.startIsolated(
            Map.of("docket.data", folder.resolve("data").toString(), "server.port", "0"));
    token = token(Roles.ADMIN);
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  @Test
  void showsTheDiffAndRefusesWhatWouldLoseData() throws IOException {
    assertThat(deploy(LEDGER).out()).contains("+ bank", "Generation 1 is in force");
    assertThat(deploy("\uFEFF" + LEDGER.replace("\n", "\r\n")).out()).startsWith("No change");
    server
        .docket()
        .call(
            new ExecuteActions(
                Actor.of("tess", "t", "teller"),
                ActionRequest.of(
                    ActionCommand.of("crm.customer.create", "ann", Map.of("name", "Ann")))));

    assertThat(deploy(LEDGER.replace("value: 3", "value: 4"), "--dry-run").out())
        .contains("~ config.maxOpenAccounts  value: 3 -> 4", "Nothing was changed");
    CommandResult narrowed = deploy(LEDGER.replace("maxLength: 120", "maxLength: 2"));
    assertThat(narrowed.status()).isOne();
    assertThat(narrowed.out())
        .contains("BLUEPRINT_INVALID", "crm.customer.identity.name", "(1 instance: \"ann\")");
    String counted = LEDGER.replace("sum: accounts.balance", "derive: self.accountCount + 1");
    assertThat(deploy(counted, "--dry-run").out())
        .contains("holdings: The field's value would change", "(1 instance: \"ann\")");
    assertThat(deploy(counted.replace("Count + 1", "Count + 1, restate: true"), "--dry-run").out())
        .contains("holdings: 1 restated value: \"ann\"", "Nothing was changed");
    assertThat(deploy(LEDGER.replace("value: 3", "value: 4"), "--if-generation", "7").out())
        .startsWith("GENERATION_CONFLICT");
    assertThat(deploy(LEDGER.replace("title: name", "title: nmae")).out())
        .contains("program.yaml:13:16", "1 fault");

    assertThat(
            deploy(LEDGER.replace("maxLength: 120", "maxLength: 120, migrate: \"old.name + '!'\""))
                .out())
        .contains("crm.customer.identity.name: 1 instance changes", "Generation 2 is in force");
    assertThat(rollback("1").out())
        .contains("rollback to generation 1", "Generation 3 is in force");
    assertThat(rollback("9").err()).contains("There is no generation 9");
  }

  @Test
  void theRouteSpeaksJsonRpc() {
    assertThat(
            call("plan", "{\"blueprint\": {\"blueprint\": \"x\", \"modules\": 3}}")
                .at("/result/ok")
                .asBoolean(true))
        .isFalse();
    for (String params :
        List.of(
            "{}",
            "{\"blueprint\": \"\", \"dryRun\": null}",
            "{\"blueprint\": \"\", \"dryRun\": true, \"ifGeneration\": -1}",
            "{\"blueprint\": \"\", \"key\": \"k\"}")) {
      assertThat(call("apply", params).at("/error/data/code").asString())
          .as(params)
          .isEqualTo("SCHEMA_VIOLATION");
    }
    assertThat(call("get", "{}").get("result").propertyNames())
        .containsExactlyInAnyOrder("blueprint", "revision", "generation");
    assertThat(
            new ServerClient(server.url(), token("teller"))
                .send("POST", "/deployment", Json.object())
                .status())
        .isEqualTo(403);
  }

  @Test
  void aRepeatedKeyInAProgramIsRefused() {
    String message =
        "{\"jsonrpc\": \"2.0\", \"id\": 1, \"method\": \"plan\", \"params\": {\"blueprint\": {\"roles\": [], \"roles\": []}}}";

    assertThat(
            new DeploymentMethods(server.docket())
                .answer(Actor.of("root", "t", Roles.ADMIN), message.getBytes(UTF_8))
                .at("/error/data/details/reason")
                .asString())
        .contains("roles");
  }

  private static JsonNode call(String method, String params) {
    return new ServerClient(server.url(), token)
        .post(
            "/deployment",
            Json.object()
                .put("jsonrpc", "2.0")
                .put("id", 1)
                .put("method", method)
                .set("params", Json.parse(params)));
  }

  private static CommandResult deploy(String program, String... flags) throws IOException {
    Path file = Files.writeString(folder.resolve("program.yaml"), program);
    return CommandResult.in(
        Map.of("DOCKET_TOKEN", token),
        Stream.concat(Stream.of("deploy", file, "--url", server.url()), Stream.of(flags))
            .toArray());
  }

  private static CommandResult rollback(String generation) {
    return CommandResult.in(
        Map.of("DOCKET_TOKEN", token), "deploy", "--rollback", generation, "--url", server.url());
  }

  private static String token(String role) {
    return SharedKey.inFolder(folder.resolve("data"))
        .sign(Actor.of("root", "ops", role), Instant.now().plusSeconds(600));
  }
}
