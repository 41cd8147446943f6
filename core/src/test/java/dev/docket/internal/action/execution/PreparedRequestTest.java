package dev.docket.internal.action.execution;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.docket.action.ActionCommand;
import dev.docket.action.ActionRequest;
import dev.docket.error.Problem;
import dev.docket.error.RefusedException;
import dev.docket.identity.Actor;
import dev.docket.internal.json.Json;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PreparedRequestTest {
  private static final Actor ANN = Actor.of("ann", "acme", "teller");

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      []                                                          | REQUEST_INVALID | The request must be a JSON object
      {}                                                          | REQUEST_INVALID | commands must be a list
      {"commands": []}                                            | REQUEST_INVALID | at least one command
      {"commands": [{}]}                                          | REQUEST_INVALID | commands[0].action is required
      {"commands": [{"action": "a", "ifversion": 1}]}             | REQUEST_INVALID | commands[0].ifversion is not known here
      {"commands": [{"action": "a", "ifVersion": 1.5}]}           | REQUEST_INVALID | ifVersion must be a whole number
      {"commands": [{"action": "a", "id": ""}]}                   | REQUEST_INVALID | commands[0].id must be 1 to 128
      {"commands": [{"action": "a", "id": "\\ud800"}]}            | REQUEST_INVALID | commands[0].id must be 1 to 128
      {"commands": [{"action": "a", "payload": []}]}              | REQUEST_INVALID | payload must be a JSON object
      {"commands": [{"action": "a"}], "atomicity": "all"}         | REQUEST_INVALID | atomicity must be
      {"commands": [{"action": "a"}], "resume": true}             | REQUEST_INVALID | resume needs the idempotencyKey
      {"commands": [{"action": "a"}], "source": "a\\nb"}          | REQUEST_INVALID | source must be
      {"commands": [{"action": "a"}], "budget": {"timeoutMs": 0}} | REQUEST_INVALID | timeoutMs must be at least 1
      {"commands": [{"action": "a", "evidence": {"e": {"mediaType": "a/b", "base64": "!"}}}]}      | REQUEST_INVALID | is not base64
      {"commands": [{"action": "a", "evidence": {"e": {"mediaType": "a/b\\r\\nx", "base64": ""}}}]} | REQUEST_INVALID | must be a media type
      {"commands": [{"action": "a"}], "context": {"tenant": "other"}}                | ACCESS_DENIED | context.tenant disagrees
      {"commands": [{"action": "a"}], "context": {"actor": {"roles": ["manager"]}}}  | ACCESS_DENIED | context.actor.roles disagrees
      """)
  void aBadRequestIsRefusedByName(String json, String code, String cause) {
    Problem problem = catchThrowableOfType(RefusedException.class, () -> prepare(json)).problem();

    assertThat(problem.code()).isEqualTo(code);
    assertThat(problem.message()).contains(cause);
  }

  @Test
  void theFingerprintIsOfTheCommandsAlone() {
    String plain =
        prepare(
                "{\"idempotencyKey\": \"k\", \"commands\": [{\"action\": \"m.e.create\", \"payload\": {\"a\": 1, \"b\": 2}}]}")
            .fingerprint();

    assertThat(
            prepare(
                    """
        {"idempotencyKey": "k", "resume": true, "source": "web", "context": {"actor": "ann", "scope": {"tenant": "acme"}},
         "commands": [{"action": "m.e.identity.create", "id": null, "payload": {"b": 2, "a": 1}}]}""")
                .fingerprint())
        .isEqualTo(plain);
    assertThat(
            prepare(
                    "{\"idempotencyKey\": \"k\", \"commands\": [{\"action\": \"m.e.create\", \"payload\": {\"a\": 1, \"b\": 3}}]}")
                .fingerprint())
        .isNotEqualTo(plain);
  }

  @Test
  void aRequestPastALimitIsTooLarge() {
    var command = ActionCommand.of("a", null, Map.of());
    for (ActionRequest request :
        List.of(
            ActionRequest.of(Collections.nCopies(PreparedRequest.MAX_COMMANDS + 1, command)),
            ActionRequest.of(
                command.withEvidence("e", "a/b", new byte[PreparedRequest.MAX_EVIDENCE_BYTES + 1])),
            ActionRequest.of(
                ActionCommand.of(
                    "a",
                    null,
                    Map.of("text", "x".repeat(PreparedRequest.MAX_PAYLOAD_CHARACTERS)))))) {
      assertThat(
              catchThrowableOfType(RefusedException.class, () -> PreparedRequest.of(ANN, request))
                  .problem()
                  .code())
          .isEqualTo("TOO_LARGE");
    }
  }

  private static PreparedRequest prepare(String json) {
    return PreparedRequest.of(ANN, ActionRequestReader.read(Json.parse(json)));
  }
}
