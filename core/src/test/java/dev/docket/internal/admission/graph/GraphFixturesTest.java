package dev.docket.internal.admission.graph;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.docket.graph.CompiledGraph;
import dev.docket.graph.Diagnostic;
import dev.docket.graph.GraphSpec;
import dev.docket.graph.MalformedGraphException;
import dev.docket.graph.WorkerDescriptor;
import dev.docket.internal.json.Json;
import dev.docket.testing.Shared;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import tools.jackson.core.JsonPointer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The published syntax, descriptor and hashing fixtures, and the schemas behind them. */
class GraphFixturesTest {
  private static final Map<String, Function<JsonNode, Object>> DECODERS =
      Map.of(
          "graph",
          GraphSpec::decode,
          "compiled-ir",
          CompiledGraph::decode,
          "descriptor",
          WorkerDescriptor::decode);

  private static final String WRONG_VALUES =
      "[null, true, 0, 2.0, 1.5, 9007199254740992, \"\", \"a b\", \"unhandled\", \"x@1\", [], [\"a\", \"a\"], {}]";

  private static Path upstream(String relative) {
    return Shared.path("open-engine/upstream/" + relative);
  }

  private static JsonNode fixture(String name) {
    return Json.MAPPER.readTree(upstream("fixtures/" + name + ".json"));
  }

  @TestFactory
  Stream<DynamicTest> everyMalformedDocumentIsRefused() throws IOException {
    List<DynamicTest> tests = new ArrayList<>();
    for (String folder : List.of("graph", "workers")) {
      try (Stream<Path> files = Files.list(upstream("fixtures/" + folder + "/negative"))) {
        for (Path file : files.sorted().toList()) {
          JsonNode fixture = Json.MAPPER.readTree(file);
          // Artifacts and outcomes belong to running a node, which Docket never does.
          var decoder =
              DECODERS.get(
                  fixture.path(folder.equals("graph") ? "schema" : "fixtureKind").asString());
          if (decoder != null) {
            tests.add(
                dynamicTest(
                    file.getFileName().toString(),
                    () ->
                        assertThatThrownBy(() -> decoder.apply(fixture.get("document")))
                            .isInstanceOf(MalformedGraphException.class)));
          }
        }
      }
    }
    assertThat(tests).hasSize(44);
    return tests.stream();
  }

  @Test
  void everyWellFormedDocumentIsWrittenBackAsItWasRead() {
    Map.of(
            "graph/positive/full-all-nodes", GraphSpec.class,
            "graph/positive/single-worker", GraphSpec.class,
            "graph/positive/compiled-ir", CompiledGraph.class,
            "graph/positive/diagnostic", Diagnostic.class,
            "workers/positive/a2a-1.0", WorkerDescriptor.class,
            "workers/positive/acp-v1", WorkerDescriptor.class,
            "workers/positive/builtin-v1", WorkerDescriptor.class,
            "workers/positive/legacy-zeroshot-ship-v1", WorkerDescriptor.class)
        .forEach(
            (name, type) ->
                assertThat(Json.tree(Json.MAPPER.treeToValue(fixture(name), type)))
                    .as(name)
                    .isEqualTo(fixture(name)));
  }

  @Test
  void canonicalBytesAndIdentityMatchByteForByte() throws IOException {
    CompiledGraph base = CompiledGraph.decode(fixture("graph/canonical/base"));
    assertThat(base.canonicalBytes())
        .isEqualTo(Files.readAllBytes(upstream("fixtures/graph/canonical/base.canonical.json")));
    assertThat(base.identity())
        .isEqualTo(Files.readString(upstream("fixtures/graph/canonical/base.sha256")).strip())
        .isEqualTo(CompiledGraph.decode(fixture("graph/canonical/reordered")).identity())
        .isNotEqualTo(CompiledGraph.decode(fixture("graph/canonical/sequence-mutated")).identity());
  }

  @Test
  void theGraphDecoderAgreesWithTheSchemaOnDamagedGraphs() throws IOException {
    assertAgreement(
        "graph.schema.json", fixture("graph/positive/full-all-nodes"), GraphSpec::decode, 200);
  }

  @Test
  void theDescriptorDecoderAgreesWithTheSchemaOnDamagedDescriptors() throws IOException {
    for (String name : List.of("acp-v1", "builtin-v1", "legacy-zeroshot-ship-v1")) {
      assertAgreement(
          "worker.schema.json", fixture("workers/positive/" + name), WorkerDescriptor::decode, 100);
    }
  }

  private static void assertAgreement(
      String schemaFile, JsonNode valid, Consumer<JsonNode> decoder, int tries) throws IOException {
    Schema schema =
        SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12)
            .getSchema(Files.readString(upstream(schemaFile)));
    var random = new Random(22);
    JsonNode wrongValues = Json.parse(WRONG_VALUES);
    List<JsonPointer> members = new ArrayList<>();
    collectMembers(valid, JsonPointer.empty(), members);
    for (int i = 0; i < tries; i++) {
      JsonNode damaged = valid.deepCopy();
      JsonPointer member = members.get(random.nextInt(members.size()));
      var holder = (ObjectNode) damaged.at(member.head());
      String name = member.last().getMatchingProperty();
      switch (random.nextInt(6)) {
        case 0 -> holder.remove(name);
        case 1 -> holder.set("extra", holder.get(name));
        default -> holder.set(name, wrongValues.get(random.nextInt(wrongValues.size())));
      }
      assertThat(accepts(decoder, damaged))
          .as("%s in %s", member, holder)
          .isEqualTo(schema.validate(damaged).isEmpty());
    }
  }

  private static boolean accepts(Consumer<JsonNode> decoder, JsonNode document) {
    try {
      decoder.accept(document);
      return true;
    } catch (MalformedGraphException refused) {
      return false;
    }
  }

  private static void collectMembers(JsonNode json, JsonPointer at, List<JsonPointer> members) {
    for (int i = 0; json.isArray() && i < json.size(); i++) {
      collectMembers(json.get(i), at.appendIndex(i), members);
    }
    for (var member : json.properties()) {
      members.add(at.appendProperty(member.getKey()));
      collectMembers(member.getValue(), at.appendProperty(member.getKey()), members);
    }
  }
}
