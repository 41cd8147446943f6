package dev.docket.internal.server;

import static dev.docket.internal.server.NotesServer.URL;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.io.IOException;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class HttpFailuresTest {
  private final String token = NotesServer.newToken();

  @ParameterizedTest
  @CsvSource({
    "GET /nowhere, 404, NOT_FOUND",
    "GET /error, 404, NOT_FOUND",
    "GET /query, 405, METHOD_NOT_ALLOWED",
    "TRACE /health, 405, METHOD_NOT_ALLOWED",
    "BREW /health, 405, METHOD_NOT_ALLOWED",
    "GET /%zz, 400, REQUEST_INVALID",
    "GET /a|b, 400, REQUEST_INVALID",
    "GET /../x, 400, REQUEST_INVALID",
    "GET /entities/desk.note/projections/list/%ff, 400, REQUEST_INVALID",
    "GET /entities/desk.note/projections/list?search=%zz, 400, REQUEST_INVALID",
    "GET /entities/desk.note/projections/list?limit=1&limit=2, 400, REQUEST_INVALID",
    "GET /entities/desk.note/projections/list?colour=x, 400, REQUEST_INVALID",
    "GET /entities/desk.note/projections/list?price=x, 400, QUERY_INVALID",
    "GET /entities/desk.note/projections/list?filter=title, 400, REQUEST_INVALID",
    "GET /entities/desk.note/projections/list?filter=, 400, QUERY_INVALID",
    "GET /entities/desk.note/projections/list?limit=many, 400, QUERY_INVALID",
    "GET /actions/records/none/explain, 404, NOT_FOUND",
  })
  void everyFailureHasTheEnvelope(String line, int status, String code) throws IOException {
    assertEnvelope(RawHttp.send(URL, line, token, "", "Accept: text/html"), status, code);
  }

  @Test
  void anOversizedHeaderGetsTheEnvelope() throws IOException {
    assertEnvelope(
        RawHttp.send(URL, "GET /health", null, "", "X-Pad: " + "x".repeat(33_000)),
        400,
        "REQUEST_INVALID");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "GET /manifest",
        "GET /adapters",
        "GET /openapi.json",
        "POST /capabilities",
        "POST /query",
        "POST /actions/execute",
        "GET /actions/records/r/evidence/s",
        "DELETE /entities/desk.note/n"
      })
  void everyRouteButHealthNeedsAToken(String line) throws IOException {
    RawHttp answer = RawHttp.send(URL, line, null, "not even JSON");
    assertEnvelope(answer, 401, "UNAUTHENTICATED");
    assertThat(answer.head()).contains("WWW-Authenticate: Bearer");
    assertThat(RawHttp.send(URL, "GET /health", null, "").json().path("ok").asBoolean()).isTrue();
  }

  @Test
  void theCallersCorrelationIdComesBack() throws IOException {
    RawHttp answer = RawHttp.send(URL, "GET /nowhere", token, "", "X-Correlation-Id: c-9");
    assertThat(answer.json().at("/error/metadata/correlationId").asString()).isEqualTo("c-9");
  }

  static Stream<Arguments> malformedBodies() {
    return Stream.of(
        arguments("{\"title\": ", "line 1"),
        arguments("{\"title\": \"a\", \"title\": \"b\"}", "Duplicate"),
        arguments("{\"title\": \"a\"} {}", "Trailing"),
        arguments("[]", "must be a JSON object"),
        arguments("null", "must be a JSON object"),
        arguments("{\"price\": 1e9999999999}", "number"),
        arguments("{\"price\": " + "9".repeat(1_001) + "}", "past a limit"),
        arguments("[".repeat(101) + "]".repeat(101), "past a limit"),
        arguments("[" + "0,".repeat(250_000) + "0]", "past a limit"));
  }

  @ParameterizedTest(name = "[{index}] {1}")
  @MethodSource("malformedBodies")
  void aMalformedBodyIsRefusedWithItsCause(String body, String cause) throws IOException {
    RawHttp answer = RawHttp.send(URL, "POST /entities/desk.note", token, body);
    assertEnvelope(answer, 400, "REQUEST_INVALID");
    assertThat(answer.message()).contains(cause);
  }

  @Test
  void bytesThatAreNotUtf8AreRefusedRatherThanReplaced() throws IOException {
    byte[] body = "{\"title\": \"café\"}".getBytes(ISO_8859_1);
    RawHttp answer =
        RawHttp.send(
            URL, "POST /entities/desk.note", token, body, "Content-Length: " + body.length);
    assertThat(answer.message()).contains("UTF-8");
  }

  @ParameterizedTest
  @CsvSource({"POST /query, 1048577", "POST /actions/execute, 16777217"})
  void aDeclaredLengthPastTheLimitIsRefusedBeforeTheBodyIsSent(String line, int length)
      throws IOException {
    assertEnvelope(
        RawHttp.send(
            URL, line, token, new byte[0], "Content-Length: " + length, "Expect: 100-continue"),
        413,
        "TOO_LARGE");
  }

  @Test
  void aChunkedBodyIsRefusedOnceItPassesTheLimit() throws IOException {
    byte[] chunks = ("100001\r\n" + " ".repeat(0x100001) + "\r\n0\r\n\r\n").getBytes(UTF_8);
    assertEnvelope(
        RawHttp.send(URL, "POST /query", token, chunks, "Transfer-Encoding: chunked"),
        413,
        "TOO_LARGE");
  }

  @Test
  void aBodyThatStopsShortChangesNothing() throws IOException {
    byte[] body = "{\"title\": \"a\"}".getBytes(UTF_8);
    assertEnvelope(
        RawHttp.send(URL, "POST /entities/desk.note", token, body, "Content-Length: 99"),
        400,
        "REQUEST_INVALID");
    RawHttp list = RawHttp.send(URL, "GET /entities/desk.note/projections/list", token, "");
    assertThat(list.json().path("total").asInt()).isZero();
  }

  private static void assertEnvelope(RawHttp answer, int status, String code) {
    assertThat(answer.status()).as(answer.body()).isEqualTo(status);
    assertThat(answer.code()).isEqualTo(code);
    assertThat(answer.json().at("/error/status").asInt()).isEqualTo(status);
    assertThat(answer.json().at("/error/metadata").propertyNames())
        .contains("errorId", "correlationId");
    assertThat(answer.head()).contains("Content-Type: application/json", "nosniff", "no-store");
    assertThat(answer.head() + answer.body())
        .doesNotContain("Exception", "Tomcat", "jackson", "org.");
  }
}
