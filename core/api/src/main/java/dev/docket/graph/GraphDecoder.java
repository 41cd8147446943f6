package dev.docket.graph;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.docket.graph.GraphNode.Branch;
import dev.docket.graph.GraphNode.Choice;
import dev.docket.graph.GraphNode.Executable;
import dev.docket.graph.GraphNode.Fail;
import dev.docket.graph.GraphNode.Group;
import dev.docket.graph.GraphNode.Loop;
import dev.docket.graph.GraphNode.MapOver;
import dev.docket.graph.GraphNode.Par;
import dev.docket.graph.GraphNode.Seq;
import dev.docket.graph.GraphNode.Succeed;
import dev.docket.graph.PayloadType.ArrayType;
import dev.docket.graph.PayloadType.EnumType;
import dev.docket.graph.PayloadType.Field;
import dev.docket.graph.PayloadType.Primitive;
import dev.docket.graph.PayloadType.RecordType;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns JSON into a graph, refusing exactly what the protocol's schema refuses. */
final class GraphDecoder {
  private static final int MAX_INSTRUCTION_BYTES = 16_384;
  private static final Pattern VISIBLE = Pattern.compile("\\P{IsWhite_Space}");

  private static final String[] GUARD_KINDS = {"in", "all", "any", "not", "k_of_n", "k_of_map"};
  private static final String[] STEP_MEMBERS = {
    "kind",
    "name",
    "worker",
    "instructions",
    "input",
    "output",
    "inputBindings",
    "writeBindings",
    "timeoutMs",
    "attempts"
  };
  private static final String[] VERIFIER_MEMBERS = plus(STEP_MEMBERS, "signals", "diagnostic");
  private static final String[] SHARED_MEMBERS = {"kind", "name", "state", "promotedStatePaths"};
  private static final Map<String, String[]> GROUP_MEMBERS =
      Map.of(
          "seq",
          plus(SHARED_MEMBERS, "children"),
          "choice",
          plus(SHARED_MEMBERS, "branches", "otherwise"),
          "par",
          plus(SHARED_MEMBERS, "branches", "join"),
          "loop",
          plus(SHARED_MEMBERS, "body", "until", "maxIterations"),
          "map",
          plus(SHARED_MEMBERS, "body", "over", "maxItems"));

  private GraphDecoder() {}

  static GraphSpec graph(JsonCursor json) {
    JsonCursor policy = json.get("policy").only("policy", "default");
    policy.get("default").oneOf("deny");
    return new GraphSpec(
        Profile.decode(json.get("profile")),
        type(json.get("initialInput")),
        policy.get("policy").reference(),
        node(json.get("root")));
  }

  static PayloadType type(JsonCursor json) {
    String kind =
        json.get("kind")
            .oneOf("null", "boolean", "integer", "number", "string", "record", "array", "enum");
    return switch (kind) {
      case "record" ->
          new RecordType(
              json.only("kind", "fields").get("fields").namedMembers(GraphDecoder::field));
      case "array" -> new ArrayType(type(json.only("kind", "items").get("items")));
      case "enum" -> new EnumType(json.only("kind", "values").get("values").labels());
      default -> json.only("kind").get("kind").constant(Primitive.values());
    };
  }

  private static Field field(JsonCursor json) {
    json.only("type", "required");
    return new Field(type(json.get("type")), json.get("required").bool());
  }

  static VerifierContract verifierContract(JsonCursor json) {
    return new VerifierContract(
        json.get("signals").namedMembers(JsonCursor::labels), type(json.get("diagnostic")));
  }

  private static GraphNode node(JsonCursor json) {
    String kind =
        json.get("kind")
            .oneOf("step", "verifier", "seq", "choice", "par", "loop", "map", "succeed", "fail");
    return switch (kind) {
      case "step" -> executable(json.only(STEP_MEMBERS), null);
      case "verifier" -> executable(json.only(VERIFIER_MEMBERS), verifierContract(json));
      case "succeed" -> succeed(json.only("kind", "name", "output", "bindings"));
      case "fail" -> fail(json.only("kind", "name", "reason"));
      default -> group(kind, json);
    };
  }

  private static Executable executable(JsonCursor json, @Nullable VerifierContract verifier) {
    return new Executable(
        json.get("name").name(),
        json.get("worker").reference(),
        json.optional("instructions", GraphDecoder::instructions),
        type(json.get("input")),
        type(json.get("output")),
        json.get("inputBindings").list(GraphDecoder::inputBinding),
        json.get("writeBindings").list(GraphDecoder::writeBinding),
        json.get("timeoutMs").positiveInteger(),
        json.get("attempts").positiveInteger(),
        verifier);
  }

  private static String instructions(JsonCursor json) {
    String text = json.text();
    if (text.getBytes(UTF_8).length > MAX_INSTRUCTION_BYTES) {
      throw json.violation("must hold at most " + MAX_INSTRUCTION_BYTES + " bytes of UTF-8");
    }
    if (text.indexOf('\0') >= 0 || !VISIBLE.matcher(text).find()) {
      throw json.violation("must hold more than white space, and no NUL");
    }
    return text;
  }

  private static Succeed succeed(JsonCursor json) {
    return new Succeed(
        json.get("name").name(),
        type(json.get("output")),
        json.get("bindings").list(GraphDecoder::inputBinding));
  }

  private static Fail fail(JsonCursor json) {
    JsonCursor reason = json.get("reason");
    if (reason.name().equals("unhandled")) {
      throw reason.violation("\"unhandled\" is reserved");
    }
    return new Fail(json.get("name").name(), reason.name());
  }

  private static Group group(String kind, JsonCursor json) {
    String name = json.get("name").name();
    PayloadType state = type(json.get("state"));
    List<FieldPath> promoted = json.get("promotedStatePaths").list(FieldPath::decode);
    json.only(requireNonNull(GROUP_MEMBERS.get(kind)));
    return switch (kind) {
      case "seq" -> new Seq(name, state, promoted, nodes(json.get("children")));
      case "choice" -> {
        List<Branch> branches = json.get("branches").nonEmptyList(GraphDecoder::branch);
        GraphNode otherwise = json.optional("otherwise", GraphDecoder::node);
        yield new Choice(name, state, promoted, branches, otherwise);
      }
      case "par" ->
          new Par(name, state, promoted, nodes(json.get("branches")), join(json.get("join")));
      case "loop" -> {
        Guard until = json.optional("until", GraphDecoder::guard);
        long maxIterations = json.get("maxIterations").positiveInteger();
        yield new Loop(name, state, promoted, node(json.get("body")), until, maxIterations);
      }
      default -> {
        DataSelector over = dataSelector(json.get("over"));
        long maxItems = json.get("maxItems").positiveInteger();
        yield new MapOver(name, state, promoted, node(json.get("body")), over, maxItems);
      }
    };
  }

  private static List<GraphNode> nodes(JsonCursor json) {
    return json.nonEmptyList(GraphDecoder::node);
  }

  private static Branch branch(JsonCursor json) {
    json.only("when", "node");
    return new Branch(guard(json.get("when")), node(json.get("node")));
  }

  private static Join join(JsonCursor json) {
    String kind = json.get("kind").oneOf("all", "any", "quorum", "first");
    return switch (kind) {
      case "quorum" -> new Join.Quorum(json.only("kind", "count").get("count").positiveInteger());
      case "first" -> new Join.First(guard(json.only("kind", "when").get("when")));
      default -> {
        json.only("kind");
        yield kind.equals("all") ? new Join.All() : new Join.Any();
      }
    };
  }

  private static Guard guard(JsonCursor json) {
    return switch (json.get("kind").oneOf(GUARD_KINDS)) {
      case "all" -> new Guard.All(operands(json));
      case "any" -> new Guard.Any(operands(json));
      case "not" -> new Guard.Not(guard(json.only("kind", "guard").get("guard")));
      case "in" -> in(json);
      case "k_of_n" -> kOfN(json);
      default -> kOfMap(json);
    };
  }

  private static Guard in(JsonCursor json) {
    json.only("kind", "value", "labels");
    return new Guard.In(selector(json.get("value")), json.get("labels").labels());
  }

  private static Guard kOfN(JsonCursor json) {
    json.only("kind", "count", "values", "labels");
    List<ControlSelector> values = json.get("values").nonEmptyList(GraphDecoder::selector);
    return new Guard.KOfN(json.get("count").positiveInteger(), values, json.get("labels").labels());
  }

  private static Guard kOfMap(JsonCursor json) {
    json.only("kind", "count", "value", "labels");
    ControlSelector value = selector(json.get("value"));
    return new Guard.KOfMap(
        json.get("count").positiveInteger(), value, json.get("labels").labels());
  }

  private static List<Guard> operands(JsonCursor json) {
    return json.only("kind", "guards").get("guards").nonEmptyList(GraphDecoder::guard);
  }

  private static ControlSelector selector(JsonCursor json) {
    json.only("name", "source", "field");
    return new ControlSelector(
        json.get("name").name(),
        json.get("source").constant(ControlSelector.Source.values()),
        json.optional("field", JsonCursor::name));
  }

  private static DataSelector dataSelector(JsonCursor json) {
    json.only("source", "path");
    return new DataSelector(
        json.get("source").constant(DataSelector.Source.values()),
        FieldPath.decode(json.get("path")));
  }

  private static InputBinding inputBinding(JsonCursor json) {
    json.only("target", "value");
    return new InputBinding(FieldPath.decode(json.get("target")), dataSelector(json.get("value")));
  }

  private static WriteBinding writeBinding(JsonCursor json) {
    JsonCursor value = json.only("target", "value").get("value").only("node", "channel", "path");
    return new WriteBinding(
        FieldPath.decode(json.get("target")),
        value.get("node").name(),
        value.get("channel").constant(WriteBinding.Channel.values()),
        FieldPath.decode(value.get("path")));
  }

  private static String[] plus(String[] members, String... more) {
    return Stream.concat(Stream.of(members), Stream.of(more)).toArray(String[]::new);
  }
}
