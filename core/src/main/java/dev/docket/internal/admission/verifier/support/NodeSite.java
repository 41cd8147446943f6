package dev.docket.internal.admission.verifier.support;

import dev.docket.graph.DiagnosticPath;
import dev.docket.graph.GraphNode;
import dev.docket.graph.GraphNode.MapOver;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A node together with its position in the tree. */
public final class NodeSite {
  /** The order in which nodes finish: children before their parent. */
  public static final Comparator<NodeSite> BY_FINISH =
      Comparator.<NodeSite>comparingInt(site -> site.end).thenComparingInt(site -> -site.depth);

  public final GraphNode node;
  public final @Nullable NodeSite parent;

  /** The innermost map around this node. */
  public final @Nullable NodeSite map;

  /** The index in pre-order. */
  public final int position;

  /** The root's is 1. */
  public final int depth;

  public final DiagnosticPath ownPath;
  public final List<NodeSite> children = new ArrayList<>();

  /** The first node with this name, which is this one unless the graph repeats a name. */
  final NodeSite firstWithName;

  private int end;

  NodeSite(
      GraphNode node,
      @Nullable NodeSite parent,
      int position,
      DiagnosticPath ownPath,
      @Nullable NodeSite earlierWithName) {
    this.node = node;
    this.parent = parent;
    this.map = parent == null || parent.node instanceof MapOver ? parent : parent.map;
    this.position = position;
    this.depth = parent == null ? 1 : parent.depth + 1;
    this.ownPath = ownPath;
    this.firstWithName = earlierWithName == null ? this : earlierWithName;
  }

  /** Records the position of the first node that is not below this one. */
  void endAt(int nextPosition) {
    end = nextPosition;
  }

  public String name() {
    return node.name();
  }

  /** The number that stands for this node in bit sets. Nodes with the same name share it. */
  public int id() {
    return firstWithName.position;
  }

  /** Where diagnostics about this node's name point. */
  public DiagnosticPath path() {
    return firstWithName.ownPath;
  }

  /** Whether {@code other} lies strictly below this node. */
  public boolean contains(NodeSite other) {
    return position < other.position && other.position < end;
  }
}
