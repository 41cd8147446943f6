package dev.docket.graph.verify;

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
final class Outline {
  private final List<Site> sites = new ArrayList<>();
  private final Map<String, Site> bearers = new HashMap<>();

  Outline(GraphNode root) {
    add(root, null, Report.ROOT);
  }

  Site root() {
    return sites.get(0);
  }

  List<Site> sites() {
    return sites;
  }

  @Nullable Site find(String name) {
    return bearers.get(name);
  }

  private Site add(GraphNode node, @Nullable Site parent, DiagnosticPath holder) {
    var site =
        new Site(node, parent, sites.size(), holder.node(node.name()), bearers.get(node.name()));
    sites.add(site);
    bearers.putIfAbsent(node.name(), site);
    for (GraphNode child : node.children()) {
      site.children.add(add(child, site, holderOfChild(site, site.children.size())));
    }
    site.endAt(sites.size());
    return site;
  }

  private static DiagnosticPath holderOfChild(Site parent, int index) {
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
