package dev.docket.graph;

import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The names, sorted, of the nodes that differ between two graphs. A node includes everything below
 * it, so an edit changes each of its ancestors too.
 */
public record GraphDiff(List<String> added, List<String> removed, List<String> changed) {
  /**
   * Compares two graphs; with nothing before, every node is added.
   *
   * @throws IllegalArgumentException if either has a {@linkplain CompiledGraph#repeatedName
   *     repeated name}
   */
  public static GraphDiff between(@Nullable CompiledGraph before, CompiledGraph after) {
    SortedMap<String, GraphNode> old = before == null ? new TreeMap<>() : normalNodes(before);
    SortedMap<String, GraphNode> now = normalNodes(after);
    return new GraphDiff(
        now.keySet().stream().filter(name -> !old.containsKey(name)).toList(),
        old.keySet().stream().filter(name -> !now.containsKey(name)).toList(),
        now.values().stream()
            .filter(node -> !node.equals(old.getOrDefault(node.name(), node)))
            .map(GraphNode::name)
            .toList());
  }

  private static SortedMap<String, GraphNode> normalNodes(CompiledGraph compiled) {
    SortedMap<String, GraphNode> nodes = new TreeMap<>();
    GraphNormalizer.of(compiled.graph().root())
        .visit(
            node -> {
              if (nodes.put(node.name(), node) != null) {
                throw new IllegalArgumentException("two nodes are named " + node.name());
              }
            });
    return nodes;
  }
}
