package dev.docket.internal.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.docket.error.StartupException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ConsoleRoutesTest {
  private static final HttpClient HTTP = HttpClient.newHttpClient();

  @ParameterizedTest
  @ValueSource(strings = {"/", "/console"})
  void theEntranceLeadsToTheConsole(String path) throws Exception {
    assertThat(get(path).headers().firstValue("Location")).contains("/console/");
  }

  @Test
  void thePageNeedsNoTokenAndMayReachOnlyItsOwnServer() throws Exception {
    HttpResponse<String> page = get("/console/");

    assertThat(page.body()).contains("main.js");
    assertThat(page.headers().allValues("Content-Security-Policy"))
        .singleElement()
        .asString()
        .contains("default-src 'none'", "script-src 'self';", "trusted-types 'none'")
        .endsWith("connect-src 'self'");
  }

  @ParameterizedTest
  @ValueSource(strings = {"uplot.js", "uplot.css", "papaparse.js"})
  void eachLibraryIsServedFromTheJar(String file) throws Exception {
    assertThat(get("/console/lib/" + file).body())
        .containsIgnoringCase(file.substring(0, file.indexOf('.')));
  }

  @Test
  void anUnchangedFileIsNotSentAgain() throws Exception {
    String tag = get("/console/main.js").headers().firstValue("ETag").orElseThrow();

    assertThat(get("/console/main.js", "If-None-Match", tag).statusCode()).isEqualTo(304);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "missing.js",
        "ui",
        "ui/",
        "../jdbc/migration/V1__log.sql",
        "%2e%2e/console/main.js"
      })
  void nothingElseOnTheClassPathIsServed(String path) throws Exception {
    assertThat(get("/console/" + path).statusCode()).isEqualTo(404);
  }

  @Test
  void aClientIdWithoutAnIssuerStopsTheStart(@TempDir Path data) {
    var settings =
        Map.of("docket.data", data.toString(), "server.port", "0", "docket.console.client-id", "c");

    assertThatThrownBy(() -> Server.startIsolated(settings))
        .isInstanceOf(StartupException.class)
        .hasMessageContaining("needs docket.jwt.issuer");
  }

  private static HttpResponse<String> get(String path, String... header) throws Exception {
    var request = HttpRequest.newBuilder(URI.create(NotesServer.URL + path));
    if (header.length > 0) {
      request.headers(header);
    }
    return HTTP.send(request.build(), HttpResponse.BodyHandlers.ofString());
  }
}
