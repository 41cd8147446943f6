package dev.docket.internal.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.docket.error.StartupException;
import dev.docket.identity.Actor;
import dev.docket.internal.token.SharedKey;
import dev.docket.internal.web.http.CorsPolicy;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.StandardEnvironment;

class CorsTest {
  private static final String APP = "https://app.example";
  private static final String ALLOWED = "Access-Control-Allow-Origin: " + APP;

  @Test
  void byDefaultNoOtherOriginMayReadAnAnswer() throws IOException {
    assertClosed(NotesServer.URL, NotesServer.newToken(), APP);
  }

  @Test
  void aListedOriginReadsAnswersAndErrorsAndNoOtherDoes(@TempDir Path data) throws IOException {
    var settings =
        Map.of("docket.data", data.toString(), "server.port", "0", CorsPolicy.SETTING, APP);
    try (Server server = Server.startIsolated(settings)) {
      String url = server.url();
      String token =
          SharedKey.inFolder(data).sign(Actor.of("ann", "t"), Instant.now().plusSeconds(600));

      RawHttp preflight = preflight(url, APP);
      assertThat(preflight.status()).isEqualTo(200);
      assertThat(preflight.head())
          .contains(ALLOWED, "Allow-Methods: PATCH", "Allow-Headers: authorization, if-match")
          .doesNotContain("Allow-Credentials");
      for (String route : new String[] {"GET /manifest", "GET /none", "GET /effects?a=%zz"}) {
        assertThat(RawHttp.send(url, route, token, "", "Origin: " + APP).head())
            .containsOnlyOnce(ALLOWED);
      }
      assertThat(RawHttp.send(url, "GET /manifest", null, "", "Origin: " + APP).head())
          .contains(" 401", ALLOWED, "Vary: Origin", "Expose-Headers: Retry-After");
      assertThat(RawHttp.send(url, "POST /mcp", token, "{}", "Origin: " + APP).status())
          .isEqualTo(400);

      assertClosed(url, token, APP + ".example");
      assertClosed(url, token, "null");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "HTTPS://App.Example:443/, https://app.example",
    "http://localhost:80, http://localhost",
    "https://app.example:80, https://app.example:80",
    "http://[::1]:5173, http://[::1]:5173",
    "capacitor://localhost, capacitor://localhost",
    "*, *"
  })
  void anOriginIsReadAsABrowserSendsIt(String written, String sent) {
    assertThat(policy("http://a, " + written + ",").origins()).containsExactly("http://a", sent);
  }

  @ParameterizedTest
  @ValueSource(strings = {"app.example", "https://app.example/x", "https://*.example", "null"})
  void anythingElseStopsTheStart(String written) {
    assertThatThrownBy(() -> policy(written))
        .isInstanceOf(StartupException.class)
        .hasMessageContainingAll(CorsPolicy.SETTING, written);
  }

  private static CorsPolicy policy(String origins) {
    var environment = new StandardEnvironment();
    environment
        .getPropertySources()
        .addFirst(new MapPropertySource("test", Map.of(CorsPolicy.SETTING, origins)));
    return new CorsPolicy(environment);
  }

  /** The request itself is served, since it may be from Docket's own page behind a proxy. */
  private static void assertClosed(String url, String token, String origin) throws IOException {
    RawHttp preflight = preflight(url, origin);
    assertThat(preflight.status()).isEqualTo(403);
    assertThat(preflight.message()).contains(CorsPolicy.SETTING);
    RawHttp request = RawHttp.send(url, "GET /manifest", token, "", "Origin: " + origin);
    assertThat(request.status()).isEqualTo(200);
    assertThat(preflight.head() + request.head()).doesNotContain("Access-Control-Allow");
  }

  private static RawHttp preflight(String url, String origin) throws IOException {
    return RawHttp.send(
        url,
        "OPTIONS /entities/desk.note/n",
        null,
        "",
        "Origin: " + origin,
        "Access-Control-Request-Method: PATCH",
        "Access-Control-Request-Headers: authorization,if-match");
  }
}
