package dev.docket.internal.cli.load;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;

/**
 * Orders the rows of a file so that each is created after the rows that it refers to. A cycle is
 * broken by deferring a ref: its row is created without it, and updated once its target exists.
 */
final class RowDependencies {
  private static final int[] NONE = {};

  private final int[][] parents;
  private final Map<Integer, List<DeferredRef>> bySource = new HashMap<>();
  private final Map<Integer, List<DeferredRef>> byTarget = new HashMap<>();
  private final Map<Integer, String> unloadable = new TreeMap<>();

  /** The ref {@code input} of the row {@code source} names a row that is not created before it. */
  record DeferredRef(int source, String input, int target) {}

  RowDependencies(RowSpool spool, LoadTarget loadTarget) {
    parents = new int[spool.size()][];
    Arrays.fill(parents, NONE);
    List<String> references = loadTarget.references(true);
    if (references.isEmpty()) {
      return;
    }
    int[][] targets = targets(spool, references);
    boolean[] deferrable = new boolean[references.size()];
    for (int ref = 0; ref < deferrable.length; ref++) {
      deferrable[ref] = loadTarget.canSetLater(references.get(ref));
    }
    int[] rows = IntStream.range(0, spool.size()).toArray();
    // The second pass keeps a valid order as it is, and breaks cycles at deferrable refs.
    int[] order = orderBy(orderBy(rows, targets, ref -> true), targets, ref -> !deferrable[ref]);
    var created = new BitSet();
    for (int row : order) {
      for (int ref = 0; ref < deferrable.length; ref++) {
        int target = targets[ref][row];
        if (target < 0 || created.get(target)) {
          continue;
        }
        if (deferrable[ref]) {
          var deferred = new DeferredRef(row, references.get(ref), target);
          bySource.computeIfAbsent(row, key -> new ArrayList<>()).add(deferred);
          byTarget.computeIfAbsent(target, key -> new ArrayList<>()).add(deferred);
        } else {
          unloadable.put(row, references.get(ref));
        }
      }
      parents[row] =
          IntStream.concat(
                  Arrays.stream(targets).mapToInt(ofRef -> ofRef[row]),
                  deferredUntil(row).stream().mapToInt(DeferredRef::source))
              .filter(parent -> parent >= 0 && created.get(parent))
              .toArray();
      created.set(row);
    }
  }

  /** For each ref and row, the row that it names, or -1. */
  private static int[][] targets(RowSpool spool, List<String> references) {
    DigestMap indexById = spool.indexById();
    int[][] targets = new int[references.size()][spool.size()];
    for (int row = 0; row < spool.size(); row++) {
      JsonNode payload = spool.get(row).payload();
      for (int ref = 0; ref < targets.length; ref++) {
        JsonNode id = payload.path(references.get(ref));
        targets[ref][row] = id.isString() ? indexById.get(id.asString()) - 1 : -1;
      }
    }
    return targets;
  }

  private int[] orderBy(int[] rows, int[][] targets, IntPredicate followed) {
    for (int row : rows) {
      parents[row] =
          IntStream.range(0, targets.length)
              .filter(followed)
              .map(ref -> targets[ref][row])
              .filter(target -> target >= 0)
              .toArray();
    }
    return parentsFirst(rows, row -> true, Integer.MAX_VALUE).orElseThrow();
  }

  /** The refs that the row is created without. */
  List<DeferredRef> deferredBy(int row) {
    return bySource.getOrDefault(row, List.of());
  }

  /** The refs that are set once the row is created. */
  List<DeferredRef> deferredUntil(int row) {
    return byTarget.getOrDefault(row, List.of());
  }

  /** For each row that has one, a ref that closes a cycle and cannot be deferred. */
  Map<Integer, String> unloadable() {
    return unloadable;
  }

  boolean isFlat() {
    return Arrays.stream(parents).allMatch(its -> its.length == 0);
  }

  IntStream parents(int index) {
    return Arrays.stream(parents[index]);
  }

  /**
   * Sorts the given rows topologically, with each after its wanted ancestors and otherwise in the
   * given order.
   *
   * @param limit the result is empty if more rows than this are visited
   */
  Optional<int[]> parentsFirst(int[] rows, IntPredicate wanted, int limit) {
    IntStream.Builder order = IntStream.builder();
    var visited = new BitSet();
    int count = 0;
    Deque<Integer> path = new ArrayDeque<>();
    for (int row : rows) {
      if (visited.get(row) || !wanted.test(row)) {
        continue;
      }
      path.push(row);
      while (!path.isEmpty()) {
        int last = path.element();
        if (!visited.get(last) && ++count > limit) {
          return Optional.empty();
        }
        visited.set(last);
        parents(last)
            .filter(parent -> !visited.get(parent) && wanted.test(parent))
            .findFirst()
            .ifPresentOrElse(path::push, () -> order.add(path.pop()));
      }
    }
    return Optional.of(order.build().toArray());
  }
}
