package dev.docket.graph;

import dev.docket.graph.GraphNode.Branch;
import dev.docket.graph.GraphNode.Choice;
import dev.docket.graph.GraphNode.Executable;
import dev.docket.graph.GraphNode.Group;
import dev.docket.graph.GraphNode.Loop;
import dev.docket.graph.GraphNode.MapOver;
import dev.docket.graph.GraphNode.Par;
import dev.docket.graph.GraphNode.Seq;
import dev.docket.graph.GraphNode.Succeed;
import dev.docket.internal.json.CanonicalJson;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import tools.jackson.databind.JsonNode;

/** Removes the differences of order and repetition that a graph's identity ignores. */
final class GraphNormalizer {
  private GraphNormalizer() {}

  static GraphNode of(GraphNode node) {
    if (node instanceof Executable step) {
      return new Executable(
          step.name(),
          step.worker(),
          step.instructions(),
          step.input(),
          step.output(),
          sorted(step.inputBindings(), GraphEncoder::inputBinding),
          sorted(step.writeBindings(), GraphEncoder::writeBinding),
          step.timeoutMs(),
          step.attempts(),
          step.verifier());
    }
    if (node instanceof Succeed succeed) {
      return new Succeed(
          succeed.name(), succeed.output(), sorted(succeed.bindings(), GraphEncoder::inputBinding));
    }
    return node instanceof Group group ? group(group) : node;
  }

  private static Group group(Group group) {
    String name = group.name();
    PayloadType state = group.state();
    List<FieldPath> promoted = sortedDistinct(group.promoted(), GraphEncoder::path);
    if (group instanceof Choice choice) {
      List<Branch> branches =
          choice.branches().stream()
              .map(branch -> new Branch(guard(branch.when()), of(branch.node())))
              .toList();
      GraphNode otherwise = choice.otherwise() == null ? null : of(choice.otherwise());
      return new Choice(name, state, promoted, branches, otherwise);
    }
    if (group instanceof Par par) {
      List<GraphNode> branches =
          par.children().stream()
              .map(GraphNormalizer::of)
              .sorted(Comparator.comparing(GraphNode::name))
              .toList();
      Join join =
          par.join() instanceof Join.First first ? new Join.First(guard(first.when())) : par.join();
      return new Par(name, state, promoted, branches, join);
    }
    if (group instanceof Loop loop) {
      Guard until = loop.until() == null ? null : guard(loop.until());
      return new Loop(name, state, promoted, of(loop.body()), until, loop.maxIterations());
    }
    if (group instanceof MapOver map) {
      return new MapOver(name, state, promoted, of(map.body()), map.over(), map.maxItems());
    }
    return new Seq(
        name, state, promoted, group.children().stream().map(GraphNormalizer::of).toList());
  }

  private static Guard guard(Guard guard) {
    if (guard instanceof Guard.All) {
      return new Guard.All(flattenedOperands(guard));
    }
    if (guard instanceof Guard.Any) {
      return new Guard.Any(flattenedOperands(guard));
    }
    if (guard instanceof Guard.Not not) {
      return new Guard.Not(guard(not.guard()));
    }
    if (guard instanceof Guard.KOfN some) {
      return new Guard.KOfN(
          some.count(), sorted(some.values(), GraphEncoder::selector), some.labels());
    }
    return guard;
  }

  private static List<Guard> flattenedOperands(Guard junction) {
    List<Guard> operands = new ArrayList<>();
    for (Guard authored : junction.operands()) {
      Guard operand = guard(authored);
      operands.addAll(
          operand.getClass() == junction.getClass() ? operand.operands() : List.of(operand));
    }
    return sortedDistinct(operands, GraphEncoder::guard);
  }

  private static <T> List<T> sorted(List<T> items, Function<T, JsonNode> writer) {
    if (items.size() < 2) {
      return items;
    }
    return items.stream()
        .map(item -> Map.entry(CanonicalJson.text(writer.apply(item)), item))
        .sorted(Map.Entry.comparingByKey(CanonicalJson.BYTE_ORDER))
        .map(Map.Entry::getValue)
        .toList();
  }

  private static <T> List<T> sortedDistinct(List<T> items, Function<T, JsonNode> writer) {
    SortedMap<String, T> byBytes = new TreeMap<>(CanonicalJson.BYTE_ORDER);
    items.forEach(item -> byBytes.put(CanonicalJson.text(writer.apply(item)), item));
    return List.copyOf(byBytes.values());
  }
}
