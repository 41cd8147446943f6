package dev.docket.graph.verify;

import dev.docket.graph.DiagnosticPath;
import dev.docket.graph.GraphNode;
import dev.docket.graph.GraphNode.MapOver;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A node together with its position in the tree. */
final class Site {
  /** The order in which nodes finish: children before their parent. */
  static final Comparator<Site> BY_FINISH =
      Comparator.<Site>comparingInt(site -> site.end).thenComparingInt(site -> -site.depth);

  final GraphNode node;
  final @Nullable Site parent;

  /** The innermost map around this node. */
  final @Nullable Site map;

  /** The index in pre-order. */
  final int position;

  /** The root's is 1. */
  final int depth;

  final DiagnosticPath ownPath;
  final List<Site> children = new ArrayList<>();

  /** The first node with this name, which is this one unless the graph repeats a name. */
  final Site bearer;

  private int end;

  Site(
      GraphNode node,
      @Nullable Site parent,
      int position,
      DiagnosticPath ownPath,
      @Nullable Site earlierBearer) {
    this.node = node;
    this.parent = parent;
    this.map = parent == null || parent.node instanceof MapOver ? parent : parent.map;
    this.position = position;
    this.depth = parent == null ? 1 : parent.depth + 1;
    this.ownPath = ownPath;
    this.bearer = earlierBearer == null ? this : earlierBearer;
  }

  /** Records the position of the first node that is not below this one. */
  void endAt(int nextPosition) {
    end = nextPosition;
  }

  String name() {
    return node.name();
  }

  /** The number that stands for this node in bit sets. Nodes with the same name share it. */
  int id() {
    return bearer.position;
  }

  /** Where diagnostics about this node's name point. */
  DiagnosticPath path() {
    return bearer.ownPath;
  }

  /** Whether {@code other} lies strictly below this node. */
  boolean contains(Site other) {
    return position < other.position && other.position < end;
  }
}
