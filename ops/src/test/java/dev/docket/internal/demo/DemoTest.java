package dev.docket.internal.demo;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.docket.bench.LocalPostgres;
import dev.docket.internal.cli.connection.ServerClient;
import dev.docket.internal.json.Json;
import dev.docket.internal.server.NotesServer;
import dev.docket.testing.Shared;
import java.sql.DriverManager;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class DemoTest {
  private static Demo demo;
  private static String url;
  private static String pass;

  @BeforeAll
  static void start() throws Exception {
    demo = Demo.start(Sample.named("ledger").orElseThrow(), 0);
    String[] link = demo.link().split("/console/#demo=");
    url = link[0];
    pass = link[1];
  }

  @AfterAll
  static void stop() {
    demo.close();
  }

  @Test
  void thePrintedCallsDoWhatTheySayWhenPastedIntoAShell() throws Exception {
    Shared.require(
        new ProcessBuilder("sh", "-c", "command -v curl").start().waitFor() == 0, "curl is absent");
    String text = demo.greeting();
    String tour = text.substring(text.indexOf("URL="), text.indexOf("Open the console"));
    var shell = new ProcessBuilder("sh", "-ec", tour).redirectErrorStream(true);
    shell.environment().put("no_proxy", "*");
    List<JsonNode> answers = shell.start().inputReader(UTF_8).lines().map(Json::parse).toList();

    assertThat(answers).hasSize(6);
    assertThat(answers.get(0).path("total").asInt()).isEqualTo(12);
    assertThat(answers.get(1).path("total").asInt()).isEqualTo(2);
    assertThat(answers.get(2).at("/results/0/output/balance").asString()).isEqualTo("475.00");
    assertThat(answers.get(3).at("/error/code").asString()).isEqualTo("INSUFFICIENT_FUNDS");
    assertThat(answers.get(4).path("checks").toString()).contains("self.balance >= 0", "-4525.00");
    assertThat(answers.get(5).at("/actions/0/action").asString())
        .isEqualTo("bank.account.funds.transfer");
  }

  @Test
  void theLinksPassGivesAWorkingTokenForEachRole() {
    JsonNode visitors = new ServerClient(url, pass).post(DemoTokenServlet.PATH, null);

    assertThat(visitors.valueStream())
        .map(visitor -> new ServerClient(url, visitor.path("token").asString()).get("/manifest"))
        .map(manifest -> manifest.at("/actor/roles/0").asString())
        .contains("teller", "manager", "customer", "docket:auditor")
        .hasSize(5);
  }

  @Test
  void aDatabaseWithTablesIsRefused() throws Exception {
    Shared.require(System.getenv("DOCKET_TEST_PG") != null, "DOCKET_TEST_PG is not set");
    try (var postgres = new LocalPostgres()) {
      String database = postgres.newDatabase();
      try (var connection = DriverManager.getConnection(database)) {
        connection.createStatement().execute("create table kept (id int)");
      }

      assertThatThrownBy(() -> Demo.start(Sample.named("ledger").orElseThrow(), 0, database))
          .hasMessage("The demo needs a database with no tables.");
    }
  }

  @Test
  void anotherPassGivesNothing() {
    assertThat(new ServerClient(url, pass + "0").send("POST", DemoTokenServlet.PATH, null).status())
        .isEqualTo(401);
  }

  @Test
  void anOrdinaryServerHasNoSuchRoute() {
    assertThat(NotesServer.newClient().send("POST", DemoTokenServlet.PATH, null).status())
        .isEqualTo(404);
  }
}
