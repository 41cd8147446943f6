package dev.docket.internal.admission.verifier;

import static dev.docket.graph.Diagnostic.Code.CYCLIC_REFERENCE;
import static dev.docket.graph.Diagnostic.Code.UNDEFINED_READ;
import static java.util.Objects.requireNonNull;

import dev.docket.graph.GraphNode;
import dev.docket.graph.GraphNode.Choice;
import dev.docket.graph.GraphNode.Executable;
import dev.docket.graph.GraphNode.Par;
import dev.docket.graph.Join;
import dev.docket.internal.admission.verifier.flow.GuardCompiler;
import dev.docket.internal.admission.verifier.support.DiagnosticReport;
import dev.docket.internal.admission.verifier.support.NodeIndex;
import dev.docket.internal.admission.verifier.support.NodeSite;
import dev.docket.internal.admission.verifier.support.PassContext;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Set;

/**
 * Sorts the nodes topologically, so that each follows those that its writes and guards name, and
 * reports cycles and unknown names.
 */
final class ReferencePass {
  private final NodeIndex nodeIndex;
  private final DiagnosticReport report;
  private final Map<String, Set<String>> awaited = new LinkedHashMap<>();
  private final Map<String, List<NodeSite>> dependents = new HashMap<>();

  ReferencePass(PassContext context) {
    this.nodeIndex = context.nodeIndex();
    this.report = context.report();
  }

  /**
   * Of the nodes that are ready, the earliest in pre-order comes first. Nodes in a cycle are left
   * out.
   */
  List<String> order() {
    nodeIndex.sites().forEach(this::noteDependencies);
    PriorityQueue<NodeSite> ready = new PriorityQueue<>(Comparator.comparingInt(NodeSite::id));
    awaited.keySet().stream()
        .filter(name -> requireNonNull(awaited.get(name)).isEmpty())
        .forEach(name -> ready.add(requireNonNull(nodeIndex.find(name))));
    List<String> order = new ArrayList<>();
    while (!ready.isEmpty()) {
      String placed = ready.remove().name();
      order.add(placed);
      awaited.remove(placed);
      for (NodeSite dependent : dependents.getOrDefault(placed, List.of())) {
        Set<String> names = requireNonNull(awaited.get(dependent.name()));
        if (names.remove(placed) && names.isEmpty()) {
          ready.add(dependent);
        }
      }
    }
    reportUnplaced();
    return List.copyOf(order);
  }

  private void noteDependencies(NodeSite site) {
    Set<String> names = awaited.computeIfAbsent(site.name(), name -> new HashSet<>());
    for (String name : namesUsedBy(site.node)) {
      if (names.add(name)) {
        dependents.computeIfAbsent(name, unused -> new ArrayList<>()).add(site);
        if (nodeIndex.find(name) == null) {
          report.add(UNDEFINED_READ, site.path(), "no node is named " + name, name);
        }
      }
    }
  }

  private static List<String> namesUsedBy(GraphNode node) {
    List<String> names = new ArrayList<>();
    if (node instanceof Executable executable) {
      executable.writeBindings().forEach(binding -> names.add(binding.node()));
      names.removeIf(node.name()::equals);
    } else if (node instanceof Choice choice) {
      choice.branches().forEach(branch -> names.addAll(GuardCompiler.namesIn(branch.when())));
    } else if (node instanceof Par par && par.join() instanceof Join.First first) {
      names.addAll(GuardCompiler.namesIn(first.when()));
    }
    return names;
  }

  private void reportUnplaced() {
    if (!awaited.isEmpty()) {
      NodeSite first = requireNonNull(nodeIndex.find(Collections.min(awaited.keySet())));
      report.add(
          CYCLIC_REFERENCE,
          first.path(),
          "these nodes cannot be ordered: they depend on a cycle or on a node that does not exist",
          awaited.keySet().toArray(String[]::new));
    }
  }
}
