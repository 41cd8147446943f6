package dev.docket.internal.admission.graph;

import static dev.docket.testing.TestGraphs.all;
import static dev.docket.testing.TestGraphs.any;
import static dev.docket.testing.TestGraphs.choice;
import static dev.docket.testing.TestGraphs.fail;
import static dev.docket.testing.TestGraphs.failed;
import static dev.docket.testing.TestGraphs.graphJson;
import static dev.docket.testing.TestGraphs.not;
import static dev.docket.testing.TestGraphs.seq;
import static dev.docket.testing.TestGraphs.step;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.docket.graph.Bounds;
import dev.docket.graph.CompiledGraph;
import dev.docket.graph.GraphDiff;
import dev.docket.graph.GraphSpec;
import dev.docket.internal.json.Json;
import dev.docket.testing.RandomGraph;
import dev.docket.testing.TestGraphs.Node;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

class GraphIdentityTest {
  private static final Bounds BOUNDS =
      new Bounds(new Bounds.Acyclic(List.of("main")), 1, 1, new TreeMap<>());
  private static final Set<String> BAGS =
      Set.of("inputBindings", "writeBindings", "bindings", "values", "labels", "verdict");
  private static final Set<String> SETS = Set.of("promotedStatePaths", "guards");

  /** An array in a graph, and where it stands. */
  private record Place(ObjectNode holder, String member, ArrayNode array) {
    boolean orderMatters() {
      return !BAGS.contains(member)
          && !SETS.contains(member)
          && !holder.path("kind").asString("").equals("par");
    }
  }

  private static CompiledGraph compiled(JsonNode graph) {
    return new CompiledGraph(GraphSpec.decode(graph), BOUNDS);
  }

  private static CompiledGraph compiled(Node root) {
    return compiled(graphJson("null", root));
  }

  @Property(tries = 150, seed = "23")
  void identityIgnoresWhatNormalisingIgnores(@ForAll long seed) {
    var random = new Random(seed);
    ObjectNode graph = RandomGraph.json(random, false);
    CompiledGraph before = compiled(graph);
    for (Place place : places(graph)) {
      if (SETS.contains(place.member()) && !place.array().isEmpty()) {
        place.array().add(place.array().get(0).deepCopy());
      }
      if (place.member().equals("guards")) {
        ObjectNode sameKind = Json.object().set("kind", place.holder().get("kind"));
        sameKind.putArray("guards").add(place.array().remove(1));
        place.array().add(sameKind);
      }
      if (!place.orderMatters()) {
        List<JsonNode> items = new ArrayList<>(place.array().valueStream().toList());
        Collections.shuffle(items, random);
        place.array().removeAll().addAll(items);
      }
    }
    assertThat(compiled(graph).identity()).isEqualTo(before.identity());
    assertThat(GraphDiff.between(before, compiled(graph)))
        .isEqualTo(new GraphDiff(List.of(), List.of(), List.of()));
  }

  @Property(tries = 300, seed = "24")
  void identitySeesEveryOtherChangeOfOrderRepetitionOrValue(@ForAll long seed) {
    var random = new Random(seed);
    ObjectNode graph = RandomGraph.json(random, false);
    String before = compiled(graph).identity();
    List<Runnable> edits = new ArrayList<>();
    for (Place place : places(graph)) {
      ArrayNode array = place.array();
      if (place.orderMatters() && array.size() > 1) {
        edits.add(() -> array.add(array.remove(0)));
      }
      if (!array.isEmpty() && array.get(0).isObject() && !SETS.contains(place.member())) {
        edits.add(() -> array.add(array.get(0)));
      }
      if (!array.isEmpty() && array.get(0).isString()) {
        edits.add(() -> array.add("novel"));
      }
      for (String number : List.of("attempts", "timeoutMs", "count", "maxItems", "maxIterations")) {
        if (place.holder().has(number)) {
          edits.add(() -> place.holder().put(number, 77));
        }
      }
    }
    edits.get(random.nextInt(edits.size())).run();
    assertThat(compiled(graph).identity()).isNotEqualTo(before);
  }

  private static List<Place> places(JsonNode json) {
    List<Place> places = new ArrayList<>();
    json.forEach(child -> places.addAll(places(child)));
    for (var member : json.properties()) {
      if (member.getValue() instanceof ArrayNode array) {
        places.add(new Place((ObjectNode) json, member.getKey(), array));
      }
    }
    return places;
  }

  @Test
  void guardsAreNotSimplified() {
    Stream<ObjectNode> alike =
        Stream.of(
            failed("a"),
            all(failed("a")),
            any(failed("a")),
            all(any(failed("a"))),
            not(not(failed("a"))));
    assertThat(alike.map(guard -> compiled(choice("c").when(guard, fail("f"))).identity()))
        .doesNotHaveDuplicates();
  }

  @Test
  void pathsSortByTheirBytesSoALongerOneComesFirst() {
    assertThat(
            new String(
                compiled(seq("g", fail("f")).promotes("a", "a.b", "a")).canonicalBytes(), UTF_8))
        .contains("\"promotedStatePaths\":[[\"a\",\"b\"],[\"a\"]]");
  }

  @Test
  void boundsAndPolicyChangeTheIdentityButNoNode() {
    CompiledGraph before = compiled(step("a"));
    GraphSpec graph = before.graph();
    for (CompiledGraph after :
        List.of(
            new CompiledGraph(graph, new Bounds(BOUNDS.termination(), 2, 1, new TreeMap<>())),
            new CompiledGraph(
                new GraphSpec(graph.profile(), graph.initialInput(), "other@1", graph.root()),
                BOUNDS))) {
      assertThat(after.identity()).isNotEqualTo(before.identity());
      assertThat(GraphDiff.between(before, after))
          .isEqualTo(new GraphDiff(List.of(), List.of(), List.of()));
    }
  }

  @Test
  void anEditChangesItsAncestorsAndAMoveLeavesTheNodeAlone() {
    CompiledGraph before =
        compiled(
            seq(
                "main",
                seq("g", step("edited"), step("moved")),
                step("old"),
                seq("same", step("s"))));
    CompiledGraph after =
        compiled(
            seq(
                "main",
                seq("g", step("edited").with("attempts", 2)),
                step("moved"),
                step("new"),
                seq("same", step("s"))));
    assertThat(Json.text(GraphDiff.between(before, after)))
        .isEqualTo(
            "{\"added\":[\"new\"],\"removed\":[\"old\"],\"changed\":[\"edited\",\"g\",\"main\"]}");
    assertThat(GraphDiff.between(null, before).added())
        .containsExactly("edited", "g", "main", "moved", "old", "s", "same");
  }

  @Test
  void aRepeatedNameIsFoundAndHasNoDiff() {
    CompiledGraph repeated = compiled(seq("main", step("a"), seq("g", fail("a"))));
    assertThat(repeated.repeatedName()).contains("a");
    assertThat(compiled(step("a")).repeatedName()).isEmpty();
    assertThatThrownBy(() -> GraphDiff.between(null, repeated)).hasMessage("two nodes are named a");
  }
}
