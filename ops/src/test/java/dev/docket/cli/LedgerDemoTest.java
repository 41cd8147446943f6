package dev.docket.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.fixtures.SamplePrograms;
import dev.docket.json.Json;
import dev.docket.server.Server;
import dev.docket.testing.Shared;
import dev.docket.token.SharedKey;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

class LedgerDemoTest {
  @Test
  void thePrintedCallsDoWhatTheySayWhenPastedIntoAShell(@TempDir Path folder) throws Exception {
    Shared.require(
        new ProcessBuilder("sh", "-c", "command -v curl").start().waitFor() == 0, "curl is absent");
    try (Server server =
        Server.startIsolated(Map.of("docket.data", folder.toString(), "server.port", "0"))) {
      server.docket().deployFile(SamplePrograms.ledger());
      LedgerDemo.enterSampleData(server.docket());
      String tour = LedgerDemo.tour(server.url(), SharedKey.inFolder(folder), folder);

      var shell = new ProcessBuilder("sh", "-ec", tour.substring(tour.indexOf("URL=")));
      shell.environment().put("no_proxy", "*");
      List<JsonNode> answers =
          shell
              .redirectErrorStream(true)
              .start()
              .inputReader(UTF_8)
              .lines()
              .map(Json::parse)
              .toList();

      assertThat(answers).hasSize(6);
      assertThat(answers.get(0).path("total").asInt()).isEqualTo(3);
      assertThat(answers.get(1).path("total").asInt()).isEqualTo(2);
      assertThat(answers.get(2).at("/results/0/output/balance").asString()).isEqualTo("475.00");
      assertThat(answers.get(3).at("/error/code").asString()).isEqualTo("INSUFFICIENT_FUNDS");
      assertThat(answers.get(4).path("checks").toString())
          .contains("self.balance >= 0", "-4525.00");
      assertThat(answers.get(5).at("/actions/0/action").asString())
          .isEqualTo("bank.account.funds.transfer");
    }
  }
}
