package dev.docket.internal.transport.rpc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.docket.error.ErrorCode;
import dev.docket.error.StoreUnavailableException;
import dev.docket.internal.json.Json;
import dev.docket.internal.json.ProtocolJson;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RpcMessageTest {
  private static RpcMessage parse(String text) {
    return RpcMessage.parse(text.replace('\'', '"'));
  }

  private static RpcMessage withParams(String params) {
    return parse(
        "{'jsonrpc': '2.0', 'id': 1, 'method': 'm', 'extra': 0, 'params': " + params + "}");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        " ",
        "{",
        "[1,]",
        "{'a':",
        "{} {}",
        "nul",
        "01",
        "1e309",
        "'\\ud800'",
        "{'\\udc00': 1}",
        "{'a': '\\ud800', 'a': 1}",
        "[1"
      })
  void refusesWhatTheProtocolDoesNotParse(String text) {
    assertThat(parse(text)).isEqualTo(new RpcMessage.Invalid(RpcError.PARSE_ERROR));
  }

  @ParameterizedTest
  @ValueSource(strings = {"[NaN]", "// note", "{\"a\": [1"})
  void saysWhereTextIsMalformedAndNothingOfTheParsersSettings(String text) {
    assertThatThrownBy(() -> ProtocolJson.parse(text))
        .hasMessageStartingWith("line 1, column ")
        .hasMessageNotContainingAny("Feature", "Source");
  }

  @Test
  void refusesBytesThatAreNotText() {
    assertThat(RpcMessage.parse(new byte[] {'"', (byte) 0xff, '"'}))
        .isEqualTo(new RpcMessage.Invalid(RpcError.PARSE_ERROR));
  }

  @Test
  void takes127LevelsAndNoMore() {
    assertThat(withParams("[".repeat(126) + "]".repeat(126))).isInstanceOf(RpcMessage.Call.class);
    assertThat(withParams("[".repeat(127) + "]".repeat(127)))
        .isEqualTo(new RpcMessage.Invalid(RpcError.PARSE_ERROR));
  }

  @Test
  void keepsARepeatedKeysLastValueAndReadsExtremeNumbersAsDoubles() {
    var call =
        (RpcMessage.Call)
            withParams(
                "{'a': 1, 'a': 1.10, 'b': 1e-99999999999, 'c': 0.5" + "0".repeat(500_000) + "}");
    assertThat(Json.text(call.params())).isEqualTo("{\"a\":1.10,\"b\":0.0,\"c\":0.5}");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "[]",
        "7",
        "{'id': 1, 'method': 'm'}",
        "{'jsonrpc': 2.0, 'id': 1, 'method': 'm'}",
        "{'jsonrpc': '2.0', 'id': 1, 'method': 1}",
        "{'jsonrpc': '2.0', 'id': null, 'method': 'm'}",
        "{'jsonrpc': '2.0', 'id': 1.0, 'method': 'm'}",
        "{'jsonrpc': '2.0', 'id': 9223372036854775808, 'method': 'm'}"
      })
  void refusesABrokenEnvelope(String text) {
    assertThat(parse(text)).isEqualTo(new RpcMessage.Invalid(RpcError.INVALID_REQUEST));
  }

  @Test
  void givesDocketsOwnFailuresTheProtocolsWords() {
    assertThat(RpcError.of(ErrorCode.OVERLOADED.refusal("full"))).isEqualTo(RpcError.SERVER_BUSY);
    assertThat(RpcError.of(new IllegalStateException("a secret")))
        .isEqualTo(RpcError.INTERNAL_ERROR);
    assertThat(RpcError.of(new StoreUnavailableException("a secret", null)))
        .extracting(RpcError::number, RpcError::code)
        .containsExactly(-32000, "STORE_UNAVAILABLE");
  }
}
