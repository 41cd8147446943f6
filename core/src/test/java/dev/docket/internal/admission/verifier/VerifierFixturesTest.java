package dev.docket.internal.admission.verifier;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.docket.graph.GraphSpec;
import dev.docket.graph.Verdict;
import dev.docket.graph.WorkerDescriptor;
import dev.docket.graph.WorkerRegistry;
import dev.docket.internal.admission.protocol.WorkerFile;
import dev.docket.internal.admission.verifier.support.PassContext;
import dev.docket.internal.json.Json;
import dev.docket.testing.Shared;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

class VerifierFixturesTest {
  private static final String FIXTURES = "open-engine/upstream/fixtures/";

  @TestFactory
  Stream<DynamicTest> everyPublishedGraphGetsItsPublishedVerdict() throws IOException {
    var verifier =
        new ProfileVerifier(
            WorkerRegistry.of(WorkerFile.read(Shared.path("open-engine/workers.json"))));
    return files("verifier", "")
        .map(
            file ->
                dynamicTest(
                    file.getFileName().toString(),
                    () -> {
                      JsonNode fixture = Json.parse(Files.readString(file));
                      JsonNode expected = fixture.get("expected");
                      Verdict verdict = verifier.verify(GraphSpec.decode(fixture.get("graph")));
                      if (verdict instanceof Verdict.Rejected rejected) {
                        assertThat(withoutMessages(Json.tree(rejected.diagnostics())))
                            .isEqualTo(withoutMessages(expected.get("diagnostics")));
                      } else {
                        assertThat(Json.tree(((Verdict.Verified) verdict).compiled()))
                            .isEqualTo(expected.get("compiledIr"));
                      }
                    }));
  }

  @TestFactory
  Stream<DynamicTest> everyPublishedIncompatibleWorkerIsRefused() throws IOException {
    return files("workers", "compatibility")
        .map(
            file ->
                dynamicTest(
                    file.getFileName().toString(),
                    () -> {
                      JsonNode fixture = Json.parse(Files.readString(file));
                      GraphSpec graph = GraphSpec.decode(fixture.get("graph"));
                      var registry =
                          WorkerRegistry.of(
                              fixture
                                  .get("registry")
                                  .valueStream()
                                  .map(entry -> WorkerDescriptor.decode(entry.get("descriptor")))
                                  .toList());
                      var context = PassContext.of(graph);
                      new WorkerPass(context, registry).check();
                      String code =
                          file.toString().contains("step-verifier")
                              ? "invalid_graph_shape"
                              : "schema_safety";
                      String node = graph.root().name();
                      assertThat(VerifierTestSupport.faults(context.report().rejection()))
                          .containsExactly(code + " " + node + " [" + node + "]");
                    }));
  }

  private static Stream<Path> files(String folder, String prefix) throws IOException {
    try (Stream<Path> all = Files.walk(Shared.path(FIXTURES + folder))) {
      List<Path> files =
          all.filter(Files::isRegularFile)
              .filter(file -> file.getFileName().toString().startsWith(prefix))
              .sorted()
              .toList();
      assertThat(files).isNotEmpty();
      return files.stream();
    }
  }

  private static JsonNode withoutMessages(JsonNode diagnostics) {
    diagnostics.forEach(diagnostic -> ((ObjectNode) diagnostic).remove("message"));
    return diagnostics;
  }
}
