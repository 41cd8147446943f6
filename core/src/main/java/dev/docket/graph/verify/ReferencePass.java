package dev.docket.graph.verify;

import static dev.docket.graph.Diagnostic.Code.CYCLIC_REFERENCE;
import static dev.docket.graph.Diagnostic.Code.UNDEFINED_READ;
import static java.util.Objects.requireNonNull;

import dev.docket.graph.GraphNode;
import dev.docket.graph.GraphNode.Choice;
import dev.docket.graph.GraphNode.Executable;
import dev.docket.graph.GraphNode.Par;
import dev.docket.graph.Join;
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
  private final Outline outline;
  private final Report report;
  private final Map<String, Set<String>> awaited = new LinkedHashMap<>();
  private final Map<String, List<Site>> dependents = new HashMap<>();

  ReferencePass(Outline outline, Report report) {
    this.outline = outline;
    this.report = report;
  }

  /**
   * Of the nodes that are ready, the earliest in pre-order comes first. Nodes in a cycle are left
   * out.
   */
  List<String> order() {
    outline.sites().forEach(this::noteDependencies);
    PriorityQueue<Site> ready = new PriorityQueue<>(Comparator.comparingInt(Site::id));
    awaited.forEach(
        (name, names) -> {
          if (names.isEmpty()) {
            ready.add(requireNonNull(outline.find(name)));
          }
        });
    List<String> order = new ArrayList<>();
    while (!ready.isEmpty()) {
      String placed = ready.remove().name();
      order.add(placed);
      awaited.remove(placed);
      for (Site dependent : dependents.getOrDefault(placed, List.of())) {
        Set<String> names = requireNonNull(awaited.get(dependent.name()));
        if (names.remove(placed) && names.isEmpty()) {
          ready.add(dependent);
        }
      }
    }
    reportUnplaced();
    return List.copyOf(order);
  }

  private void noteDependencies(Site site) {
    Set<String> names = awaited.computeIfAbsent(site.name(), name -> new HashSet<>());
    for (String name : namesUsedBy(site.node)) {
      if (names.add(name)) {
        dependents.computeIfAbsent(name, unused -> new ArrayList<>()).add(site);
        if (outline.find(name) == null) {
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
      choice.branches().forEach(branch -> names.addAll(GuardCheck.namesIn(branch.when())));
    } else if (node instanceof Par par && par.join() instanceof Join.First first) {
      names.addAll(GuardCheck.namesIn(first.when()));
    }
    return names;
  }

  private void reportUnplaced() {
    if (!awaited.isEmpty()) {
      Site first = requireNonNull(outline.find(Collections.min(awaited.keySet())));
      report.add(
          CYCLIC_REFERENCE,
          first.path(),
          "these nodes cannot be ordered: they depend on a cycle or on a node that does not exist",
          awaited.keySet().toArray(String[]::new));
    }
  }
}
