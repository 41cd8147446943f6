package dev.docket.internal.demo;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.docket.api.Docket;
import dev.docket.fixtures.ClusterClient;
import dev.docket.internal.json.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.springframework.core.io.ClassPathResource;
import tools.jackson.databind.JsonNode;

/** A cluster that has been through two graphs and three runs. */
final class SampleCluster {
  private SampleCluster() {}

  static Path writeWorkers(Path folder) throws IOException {
    return Files.writeString(folder.resolve("workers.json"), text("workers.json"));
  }

  static void admit(Docket docket) throws IOException {
    JsonNode graph = Json.parse(text("month-end.json"));
    JsonNode earlierVersion = graph.deepCopy();
    earlierVersion.withArray("/root/children/0/branches").remove(2);

    var cluster = new ClusterClient(docket, Sample.OPERATOR, "month-end");
    cluster.start(earlierVersion);
    JsonNode stopped = cluster.stop();
    cluster.must(
        "resubmit",
        "{'ifGeneration': 1, 'ifRunId': %s, 'idempotencyKey': 'again'}",
        stopped.path("runId"));
    cluster.start(graph);
    cluster.must(
        "update", "{'labels': {'team': 'finance'}, 'ifGeneration': 2, 'idempotencyKey': 'label'}");
  }

  private static String text(String file) throws IOException {
    return new ClassPathResource(file, SampleCluster.class).getContentAsString(UTF_8);
  }
}
