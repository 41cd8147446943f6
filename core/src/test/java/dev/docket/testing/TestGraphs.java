package dev.docket.testing;

import dev.docket.graph.GraphNode;
import dev.docket.graph.GraphSpec;
import dev.docket.graph.PayloadType;
import dev.docket.graph.Profile;
import dev.docket.graph.WorkerDescriptor;
import dev.docket.graph.WorkerRegistry;
import dev.docket.internal.json.Json;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Writes graphs briefly. A type is {@code null}, {@code integer} and so on, an enum {@code a|b}, an
 * array {@code [string]} or a record <code>{x:integer,y?:string}</code>. A selector is {@code
 * node.error}, {@code node.signal.field} or {@code node.group.field}. A group takes the state
 * around it unless it is given one.
 */
public final class TestGraphs {
  public static final String ERRORS = "timeout|crash|malformed|refusal";

  private static final Set<String> GROUPS = Set.of("seq", "choice", "par", "loop", "map");
  private static final Set<String> PRIMITIVES =
      Set.of("null", "boolean", "integer", "number", "string");

  private TestGraphs() {}

  /** A node under construction. */
  public record Node(ObjectNode json) {
    public Node with(String member, Object value) {
      json.set(member, Json.tree(value));
      return this;
    }

    public Node state(String type) {
      return with("state", type(type));
    }

    public Node input(String type) {
      return with("input", type(type));
    }

    public Node output(String type) {
      return with("output", type(type));
    }

    public Node signal(String name, String labels) {
      json.withObject("/signals").set(name, labels(labels));
      return this;
    }

    /** Binds a target to a source such as {@code state.a.b} or {@code item.a}. */
    public Node binds(String target, String source) {
      json.withArray(json.has("bindings") ? "/bindings" : "/inputBindings")
          .addObject()
          .set("target", path(target))
          .set("value", data(source));
      return this;
    }

    /** Writes a target from a source such as {@code node.out.a}. */
    public Node writes(String target, String source) {
      String[] parts = source.split("\\.", 3);
      ObjectNode value =
          Json.object().put("node", parts[0]).put("channel", parts[1]).set("path", path(parts[2]));
      json.withArray("/writeBindings").addObject().set("target", path(target)).set("value", value);
      return this;
    }

    public Node promotes(String... paths) {
      Stream.of(paths).forEach(path -> json.withArray("/promotedStatePaths").add(path(path)));
      return this;
    }

    public Node when(ObjectNode guard, Node node) {
      json.withArray("/branches").addObject().set("when", guard).set("node", node.json);
      return this;
    }

    public Node otherwise(Node node) {
      json.set("otherwise", node.json);
      return this;
    }

    public Node until(ObjectNode guard) {
      return with("until", guard);
    }

    public Node joinAny() {
      return with("join", kind("any"));
    }

    public Node joinQuorum(long count) {
      return with("join", kind("quorum").put("count", count));
    }

    public Node joinFirst(ObjectNode guard) {
      return with("join", kind("first").set("when", guard));
    }
  }

  public static GraphSpec graph(String initialInput, Node root) {
    return GraphSpec.decode(graphJson(initialInput, root));
  }

  public static ObjectNode graphJson(String initialInput, Node root) {
    inheritState(root.json, type(initialInput));
    return Json.object()
        .put("profile", Profile.FULL.id())
        .set("initialInput", type(initialInput))
        .set("policy", Json.object().put("policy", "policy.strict@1").put("default", "deny"))
        .set("root", root.json);
  }

  private static void inheritState(JsonNode json, JsonNode state) {
    if (GROUPS.contains(json.path("kind").asString("")) && !json.has("state")) {
      ((ObjectNode) json).set("state", state);
    }
    JsonNode inner = json.has("state") ? json.get("state") : state;
    if (json.isArray()) {
      json.forEach(element -> inheritState(element, inner));
    }
    for (String member : List.of("children", "branches", "node", "otherwise", "body")) {
      if (json.has(member)) {
        inheritState(json.get(member), inner);
      }
    }
  }

  /** A registry in which every executable's worker has exactly that node's contract. */
  public static WorkerRegistry workersOf(GraphSpec graph) {
    Map<String, WorkerDescriptor> workers = new HashMap<>();
    graph
        .root()
        .visit(
            node -> {
              if (node instanceof GraphNode.Executable step) {
                var contract =
                    new WorkerDescriptor.Contract(
                        step.input(), step.output(), step.verifier(), WorkerDescriptor.ERRORS);
                workers.put(step.worker(), descriptor(step.worker(), contract));
              }
            });
    return WorkerRegistry.of(List.copyOf(workers.values()));
  }

  public static WorkerDescriptor descriptor(String worker, WorkerDescriptor.Contract contract) {
    return new WorkerDescriptor(
        worker,
        List.of(Profile.values()),
        WorkerDescriptor.Binding.ACP,
        contract,
        "policy.strict@1",
        new WorkerDescriptor.ArtifactProfile(
            List.of("result@1"), List.of("application/json"), "internal"),
        List.of());
  }

  public static Node step(String name) {
    ObjectNode json =
        kind("step")
            .put("name", name)
            .put("worker", name + "@1")
            .put("timeoutMs", 1000)
            .put("attempts", 1);
    json.set("inputBindings", Json.array()).set("writeBindings", Json.array());
    return new Node(json).input("null").output("null");
  }

  /** A step that writes a value of this type to the target. */
  public static Node writer(String name, String target, String type) {
    return step(name).output("{value:" + type + "}").writes(target, name + ".out.value");
  }

  /** A step that needs a value of this type from the source. */
  public static Node reader(String name, String source, String type) {
    return step(name).input("{value:" + type + "}").binds("value", source);
  }

  /** A verifier whose signal {@code verdict} is {@code yes} or {@code no}. */
  public static Node verifier(String name) {
    return step(name)
        .with("kind", "verifier")
        .with("diagnostic", type("null"))
        .signal("verdict", "yes|no");
  }

  public static Node succeed(String name) {
    return new Node(kind("succeed").put("name", name).set("bindings", Json.array())).output("null");
  }

  public static Node fail(String name) {
    return new Node(kind("fail").put("name", name).put("reason", "failed"));
  }

  public static Node seq(String name, Node... children) {
    return seq(name, List.of(children));
  }

  public static Node seq(String name, List<Node> children) {
    return group("seq", name, "children", array(children.stream().map(Node::json)));
  }

  public static Node par(String name, Node... branches) {
    return par(name, List.of(branches));
  }

  public static Node par(String name, List<Node> branches) {
    return group("par", name, "branches", array(branches.stream().map(Node::json)))
        .with("join", kind("all"));
  }

  public static Node choice(String name) {
    return group("choice", name, "branches", Json.array());
  }

  /** A choice that fails the run if the node failed, and otherwise goes on. */
  public static Node check(String node) {
    return choice(node + "Check")
        .when(failed(node), fail(node + "Failed"))
        .otherwise(step(node + "Ok"));
  }

  public static Node loop(String name, long maxIterations, Node body) {
    return group("loop", name, "body", body.json).with("maxIterations", maxIterations);
  }

  /** A map over the state's {@code items}. */
  public static Node map(String name, long maxItems, Node body) {
    return group("map", name, "body", body.json)
        .with("maxItems", maxItems)
        .with("over", data("state.items"));
  }

  private static Node group(String kind, String name, String member, JsonNode content) {
    return new Node(
        kind(kind).put("name", name).set(member, content).set("promotedStatePaths", Json.array()));
  }

  public static ObjectNode in(String selector, String labels) {
    return kind("in").set("value", selector(selector)).set("labels", labels(labels));
  }

  public static ObjectNode failed(String node) {
    return in(node + ".error", ERRORS);
  }

  public static ObjectNode says(String verifier, String labels) {
    return in(verifier + ".signal.verdict", labels);
  }

  public static ObjectNode not(ObjectNode guard) {
    return kind("not").set("guard", guard);
  }

  public static ObjectNode all(ObjectNode... guards) {
    return kind("all").set("guards", array(Stream.of(guards)));
  }

  public static ObjectNode any(ObjectNode... guards) {
    return kind("any").set("guards", array(Stream.of(guards)));
  }

  public static ObjectNode kOfN(long count, String labels, String... selectors) {
    return kind("k_of_n")
        .put("count", count)
        .set("labels", labels(labels))
        .set("values", array(Stream.of(selectors).map(TestGraphs::selector)));
  }

  public static ObjectNode kOfMap(long count, String selector, String labels) {
    return in(selector, labels).put("kind", "k_of_map").put("count", count);
  }

  public static ObjectNode data(String source) {
    String[] parts = source.split("\\.", 2);
    return Json.object().put("source", parts[0]).set("path", path(parts[1]));
  }

  public static ObjectNode type(String text) {
    if (text.startsWith("[")) {
      return kind("array").set("items", type(text.substring(1, text.length() - 1)));
    }
    if (!text.startsWith("{")) {
      return PRIMITIVES.contains(text) ? kind(text) : kind("enum").set("values", labels(text));
    }
    ObjectNode fields = Json.object();
    for (int i = 1, start = 1, depth = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (depth == 0 && (c == ',' || c == '}') && i > start) {
        String[] field = text.substring(start, i).split(":", 2);
        fields
            .putObject(field[0].replace("?", ""))
            .put("required", !field[0].endsWith("?"))
            .set("type", type(field[1]));
        start = i + 1;
      }
      depth += c == '{' ? 1 : c == '}' ? -1 : 0;
    }
    return kind("record").set("fields", fields);
  }

  public static PayloadType payloadType(String text) {
    return graph(text, succeed("done")).initialInput();
  }

  private static ObjectNode selector(String text) {
    String[] parts = text.split("\\.");
    return Json.object()
        .put("name", parts[0])
        .put("source", parts[1])
        .put("field", parts.length > 2 ? parts[2] : null);
  }

  private static ArrayNode labels(String text) {
    return array(Stream.of(text.split("\\|")).map(Json.NODES::stringNode));
  }

  private static ArrayNode path(String text) {
    return labels(text.replace('.', '|'));
  }

  private static ArrayNode array(Stream<? extends JsonNode> items) {
    return Json.array().addAll(items.toList());
  }

  private static ObjectNode kind(String kind) {
    return Json.object().put("kind", kind);
  }
}
