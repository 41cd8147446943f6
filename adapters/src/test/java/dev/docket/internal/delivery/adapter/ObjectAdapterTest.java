package dev.docket.internal.delivery.adapter;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.api.Docket;
import dev.docket.port.EffectAdapter;
import dev.docket.port.Outcome;
import dev.docket.testing.Shared;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.springframework.util.FileSystemUtils;

class ObjectAdapterTest {
  /** Both stores end up as files under one folder. */
  abstract static class OnFiles extends AdapterSuite {
    final ObjectAdapter adapter = new ObjectAdapter(Clock.systemUTC());
    final Path root = Files.createTempDirectory("docket-objects-");
    final Path folder = Files.createDirectory(root.resolve("papers"));

    OnFiles() throws IOException {}

    @AfterAll
    void remove() throws Exception {
      FileSystemUtils.deleteRecursively(root);
    }

    @Override
    protected EffectAdapter adapter() {
      return adapter;
    }

    @Override
    protected String declaration() {
      return "payload: {key: \"self.id + '/' + self.word\", content: self.word}";
    }

    @Override
    protected long arrivals(String tenant) {
      try (Stream<Path> files = Files.walk(folder)) {
        return files
            .filter(file -> file.startsWith(folder.resolve(tenant)) && Files.isRegularFile(file))
            .count();
      } catch (IOException failure) {
        throw new UncheckedIOException(failure);
      }
    }

    @Test
    void writesTextAsItIsAndAnythingElseAsJson() throws Exception {
      attempt("{'key': 'a/b.txt', 'content': 'first'}");
      attempt("{'key': 'a/b.txt', 'content': 'é'}");
      Outcome outcome = attempt("{'key': '.é ?#%\\\\', 'content': {'n': 1}}");
      assertThat(folder.resolve(tenant() + "/a/b.txt")).usingCharset(UTF_8).hasContent("é");
      assertThat(folder.resolve(((Outcome.Delivered) outcome).result().get("key").asString()))
          .hasFileName("~2E~C3~A9~20~3F~23~25~5C")
          .hasContent("{\"n\":1}");
    }

    @Test
    void aKeyCannotLeaveItsTenant() throws Exception {
      for (String key :
          List.of("../x", "a/../../x", "/x", "a//x", "a/", ".", "", "x".repeat(256))) {
        assertThat(verdict(attempt("{'key': '" + key + "', 'content': ''}")))
            .as(key)
            .isEqualTo("permanent PAYLOAD_INVALID");
      }
    }
  }

  @Nested
  class InAFolder extends OnFiles {
    InAFolder() throws IOException {}

    @Override
    protected Map<String, String> settings() {
      return Map.of("folder", folder.toString());
    }

    @Test
    void noTwoTenantsShareAPrefix() {
      assertThat(
              Stream.of("a", "A", "~41", "..", "a/b", "a~2Fb", "É".repeat(128))
                  .map(
                      tenant ->
                          ObjectKey.segments(tenant, "k")
                              .orElseThrow()
                              .get(0)
                              .toLowerCase(Locale.ROOT)))
          .doesNotHaveDuplicates()
          .allMatch(prefix -> prefix.matches("[a-z0-9~]{1,255}"));
    }
  }

  /** Against {@code rclone serve s3}, which checks signatures. */
  @Nested
  class InABucket extends OnFiles {
    private final int port = freePort();
    private Process server;

    InABucket() throws IOException {}

    @Override
    protected Docket start(Clock clock, List<Object> adapters) {
      var command =
          new ProcessBuilder(
              System.getenv().getOrDefault("DOCKET_TEST_RCLONE", "rclone"),
              "serve",
              "s3",
              "--config=",
              "--addr=127.0.0.1:" + port,
              "--auth-key=docket,a-secret-key",
              root.toString());
      try {
        server = command.redirectErrorStream(true).start();
      } catch (IOException absent) {
        Shared.require(
            false, "put rclone on the PATH, or name it in DOCKET_TEST_RCLONE, to test S3");
      }
      assertThat(server.inputReader().lines().anyMatch(line -> line.contains("Starting s3 server")))
          .isTrue();
      return super.start(clock, adapters);
    }

    @AfterAll
    void stop() throws InterruptedException {
      if (server != null) {
        server.destroyForcibly().waitFor();
      }
    }

    @Override
    protected Map<String, String> settings() {
      return Map.of(
          "url",
          "http://127.0.0.1:" + port + "/papers",
          "accessKey",
          "docket",
          "secretKey",
          "a-secret-key");
    }

    @Test
    void theServerRefusesAnotherKey() throws Exception {
      assertThat(verdict(attempt("{'key': 'k', 'content': ''}", "secretKey", "another")))
          .isEqualTo("passing HTTP_403");
    }
  }
}
