package dev.docket.internal.cli.load;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Orders sources by the refs of their entities. */
final class SourceOrder {
  private SourceOrder() {}

  /**
   * The strongly connected components, each after those that it refers to. A component has several
   * sources only if their refs form a cycle.
   */
  static List<List<LoadSource>> components(List<LoadSource> sources) {
    Map<String, LoadTarget> targets = new HashMap<>();
    sources.forEach(source -> targets.put(source.target().name(), source.target()));
    // Two entities reach the same set exactly when each reaches the other, and an entity reaches
    // more than any that it refers to outside its component.
    return sources.stream()
        .collect(
            groupingBy(source -> reachable(source.target(), targets), LinkedHashMap::new, toList()))
        .entrySet()
        .stream()
        .sorted(Comparator.comparingInt(component -> component.getKey().size()))
        .map(Map.Entry::getValue)
        .toList();
  }

  private static Set<String> reachable(LoadTarget start, Map<String, LoadTarget> targets) {
    Set<String> reached = new HashSet<>(Set.of(start.name()));
    Deque<LoadTarget> open = new ArrayDeque<>(List.of(start));
    while (!open.isEmpty()) {
      for (String entity : open.pop().references().values()) {
        LoadTarget next = targets.get(entity);
        if (next != null && reached.add(entity)) {
          open.push(next);
        }
      }
    }
    return reached;
  }
}
