package dev.docket.graph;

import dev.docket.graph.GraphNode.Branch;
import dev.docket.graph.GraphNode.Choice;
import dev.docket.graph.GraphNode.Executable;
import dev.docket.graph.GraphNode.Fail;
import dev.docket.graph.GraphNode.Group;
import dev.docket.graph.GraphNode.Loop;
import dev.docket.graph.GraphNode.MapOver;
import dev.docket.graph.GraphNode.Par;
import dev.docket.graph.GraphNode.Succeed;
import dev.docket.graph.PayloadType.ArrayType;
import dev.docket.graph.PayloadType.EnumType;
import dev.docket.graph.PayloadType.Field;
import dev.docket.graph.PayloadType.Primitive;
import dev.docket.graph.PayloadType.RecordType;
import dev.docket.internal.json.Json;
import java.util.Collection;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Writes a graph as it is stored and served. Identities and fingerprints are hashed from this form,
 * so which absent members are written as null and which are left out can never change.
 */
final class GraphEncoder {
  private GraphEncoder() {}

  static String wireName(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }

  /** Uses the node type that the parser would, so that a written tree equals a parsed one. */
  static JsonNode integer(long value) {
    return value <= Integer.MAX_VALUE
        ? Json.NODES.numberNode((int) value)
        : Json.NODES.numberNode(value);
  }

  static <T> ArrayNode array(Collection<T> items, Function<T, JsonNode> writer) {
    ArrayNode array = Json.array();
    items.forEach(item -> array.add(writer.apply(item)));
    return array;
  }

  static ArrayNode strings(Collection<String> items) {
    return array(items, Json.NODES::stringNode);
  }

  static <T> ObjectNode namedMembers(Map<String, T> members, Function<T, JsonNode> writer) {
    ObjectNode object = Json.object();
    members.forEach((name, member) -> object.set(name, writer.apply(member)));
    return object;
  }

  static ObjectNode kind(String kind) {
    return Json.object().put("kind", kind);
  }

  static ObjectNode graph(GraphSpec graph) {
    return Json.object()
        .put("profile", graph.profile().id())
        .set("initialInput", type(graph.initialInput()))
        .set("policy", Json.object().put("policy", graph.policy()).put("default", "deny"))
        .set("root", node(graph.root()));
  }

  static ObjectNode type(PayloadType type) {
    if (type instanceof RecordType record) {
      return kind("record").set("fields", namedMembers(record.fields(), GraphEncoder::field));
    }
    if (type instanceof ArrayType array) {
      return kind("array").set("items", type(array.items()));
    }
    if (type instanceof EnumType choice) {
      return kind("enum").set("values", strings(choice.labels()));
    }
    return kind(wireName((Primitive) type));
  }

  private static ObjectNode field(Field field) {
    return Json.object().set("type", type(field.type())).put("required", field.required());
  }

  static ObjectNode verifierContract(VerifierContract contract) {
    return Json.object()
        .set("signals", namedMembers(contract.signals(), GraphEncoder::strings))
        .set("diagnostic", type(contract.diagnostic()));
  }

  private static ObjectNode node(GraphNode node) {
    if (node instanceof Executable executable) {
      return executable(executable);
    }
    if (node instanceof Succeed succeed) {
      return kind("succeed")
          .put("name", node.name())
          .set("output", type(succeed.output()))
          .set("bindings", array(succeed.bindings(), GraphEncoder::inputBinding));
    }
    if (node instanceof Fail fail) {
      return kind("fail").put("name", node.name()).put("reason", fail.reason());
    }
    Group group = (Group) node;
    return group(group).set("promotedStatePaths", array(group.promoted(), GraphEncoder::path));
  }

  private static ObjectNode executable(Executable node) {
    ObjectNode json =
        kind(node.verifier() == null ? "step" : "verifier")
            .put("name", node.name())
            .put("worker", node.worker());
    if (node.instructions() != null) {
      json.put("instructions", node.instructions());
    }
    json.set("input", type(node.input()))
        .set("output", type(node.output()))
        .set("inputBindings", array(node.inputBindings(), GraphEncoder::inputBinding))
        .set("writeBindings", array(node.writeBindings(), GraphEncoder::writeBinding))
        .set("timeoutMs", integer(node.timeoutMs()))
        .set("attempts", integer(node.attempts()));
    return node.verifier() == null ? json : json.setAll(verifierContract(node.verifier()));
  }

  private static ObjectNode group(Group group) {
    if (group instanceof Choice choice) {
      return groupMembers("choice", group)
          .set("branches", array(choice.branches(), GraphEncoder::branch))
          .set(
              "otherwise",
              choice.otherwise() == null ? Json.NODES.nullNode() : node(choice.otherwise()));
    }
    if (group instanceof Par par) {
      return groupMembers("par", group)
          .set("branches", array(par.children(), GraphEncoder::node))
          .set("join", join(par.join()));
    }
    if (group instanceof Loop loop) {
      ObjectNode json = groupMembers("loop", group).set("body", node(loop.body()));
      if (loop.until() != null) {
        json.set("until", guard(loop.until()));
      }
      return json.set("maxIterations", integer(loop.maxIterations()));
    }
    if (group instanceof MapOver map) {
      return groupMembers("map", group)
          .set("body", node(map.body()))
          .set("over", dataSelector(map.over()))
          .set("maxItems", integer(map.maxItems()));
    }
    return groupMembers("seq", group).set("children", array(group.children(), GraphEncoder::node));
  }

  private static ObjectNode groupMembers(String kind, Group group) {
    return kind(kind).put("name", group.name()).set("state", type(group.state()));
  }

  private static ObjectNode branch(Branch branch) {
    return Json.object().set("when", guard(branch.when())).set("node", node(branch.node()));
  }

  private static ObjectNode join(Join join) {
    if (join instanceof Join.Quorum quorum) {
      return kind("quorum").set("count", integer(quorum.count()));
    }
    if (join instanceof Join.First first) {
      return kind("first").set("when", guard(first.when()));
    }
    return kind(join instanceof Join.All ? "all" : "any");
  }

  static ObjectNode guard(Guard guard) {
    if (guard instanceof Guard.In in) {
      return kind("in").set("value", selector(in.value())).set("labels", strings(in.labels()));
    }
    if (guard instanceof Guard.Not not) {
      return kind("not").set("guard", guard(not.guard()));
    }
    if (guard instanceof Guard.KOfN some) {
      return kind("k_of_n")
          .set("count", integer(some.count()))
          .set("values", array(some.values(), GraphEncoder::selector))
          .set("labels", strings(some.labels()));
    }
    if (guard instanceof Guard.KOfMap items) {
      return kind("k_of_map")
          .set("count", integer(items.count()))
          .set("value", selector(items.value()))
          .set("labels", strings(items.labels()));
    }
    return kind(guard instanceof Guard.All ? "all" : "any")
        .set("guards", array(guard.operands(), GraphEncoder::guard));
  }

  static ObjectNode selector(ControlSelector selector) {
    return Json.object()
        .put("name", selector.name())
        .put("source", wireName(selector.source()))
        .put("field", selector.field());
  }

  static ArrayNode path(FieldPath path) {
    return strings(path.segments());
  }

  private static ObjectNode dataSelector(DataSelector selector) {
    return Json.object()
        .put("source", wireName(selector.source()))
        .set("path", path(selector.path()));
  }

  static ObjectNode inputBinding(InputBinding binding) {
    return Json.object()
        .set("target", path(binding.target()))
        .set("value", dataSelector(binding.value()));
  }

  static ObjectNode writeBinding(WriteBinding binding) {
    ObjectNode value =
        Json.object()
            .put("node", binding.node())
            .put("channel", wireName(binding.channel()))
            .set("path", path(binding.path()));
    return Json.object().set("value", value).set("target", path(binding.target()));
  }
}
