package dev.docket.internal.blueprint.link;

import static java.util.Objects.requireNonNull;

import dev.docket.internal.blueprint.grammar.LinkDiagnostics;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * A directed graph of names, with a topological sort that also finds cycles. The sort is iterative,
 * so a long chain cannot overflow the stack.
 */
public final class DependencyGraph {
  private final Map<String, Set<String>> edges = new TreeMap<>();

  /**
   * The outcome of sorting.
   *
   * @param order each name after all that it depends on, and otherwise by name
   * @param cycles each as a path that ends where it starts
   * @param depths for each name, the most edges that a path from it has
   */
  public record Sorted(
      List<String> order, List<List<String>> cycles, Map<String, Integer> depths) {}

  void add(String name) {
    edges.computeIfAbsent(name, key -> new TreeSet<>());
  }

  public void add(String name, String dependency) {
    edges.computeIfAbsent(name, key -> new TreeSet<>()).add(dependency);
  }

  Set<String> of(String name) {
    return edges.getOrDefault(name, Set.of());
  }

  public Sorted sort() {
    Set<String> done = new LinkedHashSet<>();
    List<List<String>> cycles = new ArrayList<>();
    edges.keySet().stream()
        .filter(name -> !done.contains(name))
        .forEachOrdered(name -> visitDepthFirst(name, done, cycles));
    Map<String, Integer> depths = new LinkedHashMap<>();
    for (String name : done) {
      depths.put(
          name,
          of(name).stream().mapToInt(next -> 1 + depths.getOrDefault(next, 0)).max().orElse(0));
    }
    return new Sorted(List.copyOf(done), cycles, depths);
  }

  private void visitDepthFirst(String root, Set<String> done, List<List<String>> cycles) {
    List<String> path = new ArrayList<>(List.of(root));
    Map<String, Iterator<String>> open = new HashMap<>(Map.of(root, of(root).iterator()));
    while (!path.isEmpty()) {
      Iterator<String> rest = requireNonNull(open.get(path.get(path.size() - 1)));
      if (!rest.hasNext()) {
        String finished = path.remove(path.size() - 1);
        open.remove(finished);
        done.add(finished);
        continue;
      }
      String next = rest.next();
      if (open.containsKey(next) && cycles.size() < LinkDiagnostics.MAX_ERRORS) {
        cycles.add(Stream.concat(path.stream().skip(path.indexOf(next)), Stream.of(next)).toList());
      } else if (!open.containsKey(next) && !done.contains(next)) {
        path.add(next);
        open.put(next, of(next).iterator());
      }
    }
  }
}
