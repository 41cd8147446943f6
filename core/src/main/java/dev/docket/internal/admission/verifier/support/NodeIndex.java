package dev.docket.internal.admission.verifier.support;

import dev.docket.graph.DiagnosticPath;
import dev.docket.graph.GraphNode;
import dev.docket.graph.GraphNode.Choice;
import dev.docket.graph.GraphNode.Par;
import dev.docket.graph.GraphNode.Seq;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An index of a graph's nodes, in pre-order and by name. */
public final class NodeIndex {
  private final List<NodeSite> sites = new ArrayList<>();
  private final Map<String, NodeSite> firstByName = new HashMap<>();

  public NodeIndex(GraphNode root) {
    add(root, null, DiagnosticReport.ROOT);
  }

  public NodeSite root() {
    return sites.get(0);
  }

  public List<NodeSite> sites() {
    return sites;
  }

  public @Nullable NodeSite find(String name) {
    return firstByName.get(name);
  }

  private NodeSite add(GraphNode node, @Nullable NodeSite parent, DiagnosticPath holder) {
    var site =
        new NodeSite(
            node, parent, sites.size(), holder.node(node.name()), firstByName.get(node.name()));
    sites.add(site);
    firstByName.putIfAbsent(node.name(), site);
    for (GraphNode child : node.children()) {
      site.children.add(add(child, site, holderOfChild(site, site.children.size())));
    }
    site.endAt(sites.size());
    return site;
  }

  private static DiagnosticPath holderOfChild(NodeSite parent, int index) {
    DiagnosticPath path = parent.ownPath;
    if (parent.node instanceof Choice choice) {
      return index < choice.branches().size()
          ? path.field("branches").index(index).field("node")
          : path.field("otherwise");
    }
    if (parent.node instanceof Seq) {
      return path.field("children").index(index);
    }
    return parent.node instanceof Par ? path.field("branches").index(index) : path.field("body");
  }
}
