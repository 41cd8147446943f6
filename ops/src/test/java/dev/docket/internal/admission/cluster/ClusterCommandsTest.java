package dev.docket.internal.admission.cluster;

import static dev.docket.fixtures.ClusterClient.json;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.fixtures.SampleGraphs;
import dev.docket.internal.cli.Main;
import dev.docket.internal.json.Json;
import dev.docket.testing.Shared;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** {@code docket graph} and {@code docket rpc} on a data folder. */
class ClusterCommandsTest {
  @TempDir Path folder;

  private String file(String name, Object content) throws IOException {
    return Files.writeString(folder.resolve(name), content.toString()).toString();
  }

  private List<String> local(String... arguments) {
    return Stream.concat(
            Stream.of(arguments),
            Stream.of(
                "--data",
                folder.resolve("data").toString(),
                "--workers",
                Shared.path("open-engine/workers.json").toString()))
        .toList();
  }

  private String graph(int status, String... arguments) {
    var out = new StringWriter();
    String[] line =
        Stream.concat(Stream.of("graph"), local(arguments).stream()).toArray(String[]::new);
    assertThat(Main.run(Map.of(), new PrintWriter(out), new PrintWriter(out), line))
        .as("%s", out)
        .isEqualTo(status);
    return out.toString();
  }

  @Test
  void plansAppliesAndShowsAGraph() throws IOException {
    String first =
        file(
            "first.json",
            "\uFEFF" + SampleGraphs.sequence("a").toPrettyString().replace("\n", "\r\n"));
    String second = file("second.json", SampleGraphs.sized("b"));
    assertThat(graph(0, "apply", first)).contains("  + a", "Applied as generation 1, run-1.");
    assertThat(graph(0, "apply", first))
        .isEqualToIgnoringNewLines("The graph is unchanged: still generation 1, run-1.");
    assertThat(graph(0, "plan", second).lines())
        .endsWith(
            "Against generation 1:",
            "  + b",
            "  - a",
            "  ~ root",
            "Nodes: 1 added, 1 removed, 1 changed.");
    assertThat(graph(1, "apply", second))
        .contains("SCHEMA_VIOLATION: a new or changed graph needs an input");
    assertThat(
            Json.parse(
                    graph(
                        0,
                        "apply",
                        second,
                        "--input",
                        file("input.json", "{\"size\": 2}"),
                        "--json"))
                .get("generation")
                .asInt())
        .isEqualTo(2);
    assertThat(graph(0, "get"))
        .startsWith("Cluster default is running (active): generation 2, run-2, at cursor-2.")
        .contains("\"size\"");
  }

  @Test
  void namesTheFaultsOfAFile() throws IOException {
    assertThat(graph(1, "plan", file("twice.json", SampleGraphs.sequence("a", "a"))))
        .contains("twice.json: ", "[invalid_graph_shape]", "  at ", "1 fault");
    assertThat(graph(1, "plan", file("cut.json", "{\n \"a\": }")))
        .contains("cut.json: is not valid JSON at line 2");
    assertThat(graph(1, "plan", file("odd.json", SampleGraphs.sequence("a").put("more", 1))))
        .contains("has the unknown member \"more\"");
    assertThat(graph(2, "get", "--url", "http://127.0.0.1:1")).contains("With --url");
  }

  @Test
  void rpcWritesNothingButAnswersAndOwesNoneWhenItsInputEnds() throws Exception {
    String request = "{'jsonrpc': '2.0', 'id': 1, 'method': %s, 'params': %s}";
    String script =
        String.join(
            "\n",
            json(request, "watch", Map.of()).toString(),
            json(
                    request,
                    "apply",
                    json(
                        "{'graph': %s, 'input': null, 'idempotencyKey': 'é'}",
                        SampleGraphs.sequence("a")))
                .toString(),
            json(request, "get", Map.of()).toString());
    var line =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName()));
    line.addAll(local("rpc"));
    Process process =
        new ProcessBuilder(line)
            .redirectInput(Path.of(file("script", script)).toFile())
            .redirectError(folder.resolve("log").toFile())
            .start();
    try {
      List<JsonNode> messages = process.inputReader(UTF_8).lines().map(Json::parse).toList();
      assertThat(process.waitFor()).isZero();
      assertThat(messages)
          .hasSize(4)
          .filteredOn(message -> message.has("id"))
          .last()
          .satisfies(
              got -> assertThat(got.at("/result/status/phase").asString()).isEqualTo("running"));
    } finally {
      process.destroy();
    }
  }
}
