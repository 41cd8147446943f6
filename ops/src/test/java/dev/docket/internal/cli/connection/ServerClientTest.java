package dev.docket.internal.cli.connection;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.docket.discovery.Manifest;
import dev.docket.internal.cli.connection.ServerClient.Reply;
import dev.docket.internal.cli.io.CommandFailure;
import dev.docket.internal.json.Json;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ServerClientTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {"200 | [1]", "200 | null", "502 | {\"error\": \"Bad gateway\"}"})
  void anAnswerThatIsNotDocketsIsReportedInOneLine(int status, String body) {
    var reply = new Reply(status, Json.parse(body));

    assertThat(reply.problem()).isEmpty();
    assertThatThrownBy(() -> reply.as(Manifest.class))
        .isInstanceOf(CommandFailure.class)
        .hasMessage("The server answered " + status + ", and not as Docket does.");
  }
}
