package dev.docket.graph;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.docket.internal.json.CanonicalJson;
import dev.docket.internal.json.Sha256;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A graph with the bounds that a verifier gave it. Jackson reads and writes it as compiled IR. */
public record CompiledGraph(GraphSpec graph, Bounds bounds) {
  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  public static CompiledGraph decode(JsonNode json) {
    JsonCursor ir =
        JsonCursor.root("compiledIr", json)
            .only("profile", "initialInput", "policy", "root", "bounds");
    return new CompiledGraph(GraphDecoder.graph(ir), Bounds.read(ir.get("bounds")));
  }

  @JsonValue
  public ObjectNode toJson() {
    return graph.toJson().set("bounds", bounds.toJson());
  }

  /** The canonical JSON of the normalised IR. */
  public byte[] canonicalBytes() {
    var normal =
        new GraphSpec(
            graph.profile(),
            graph.initialInput(),
            graph.policy(),
            GraphNormalizer.of(graph.root()));
    return CanonicalJson.bytes(new CompiledGraph(normal, bounds).toJson());
  }

  /** What admission compares graphs by. Each call hashes the whole graph, so keep the result. */
  public String identity() {
    return Sha256.hex(canonicalBytes());
  }

  /** The first name that two nodes share. Such a graph has no diff and must not be admitted. */
  public Optional<String> repeatedName() {
    List<String> names = new ArrayList<>();
    graph.root().visit(node -> names.add(node.name()));
    Set<String> seen = new HashSet<>();
    return names.stream().filter(name -> !seen.add(name)).findFirst();
  }
}
