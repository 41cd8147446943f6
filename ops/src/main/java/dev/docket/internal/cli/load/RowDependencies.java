package dev.docket.internal.cli.load;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;

/**
 * Orders the rows of a spool so that each is created after the rows that it refers to. A cycle is
 * broken by deferring a ref: its row is created without it, and updated once its target exists.
 */
final class RowDependencies {
  private static final int[] NONE = {};

  private final RowSpool spool;
  private final IdentityHashMap<SpooledTable, List<Ref>> refs = new IdentityHashMap<>();
  private final int[][] parents;
  private final Map<Integer, List<DeferredRef>> bySource = new HashMap<>();
  private final Map<Integer, List<DeferredRef>> byTarget = new HashMap<>();
  private final Map<Integer, String> unloadable = new TreeMap<>();

  /** The ref {@code input} of the row {@code source} names a row that is not created before it. */
  record DeferredRef(int source, String input, int target) {}

  /** A ref input, and for each row of its table the row that it names, or -1. */
  private static final class Ref {
    final String input;
    final boolean deferrable;
    final DigestMap indexById;
    final int[] targets;

    Ref(SpooledTable table, String input, DigestMap indexById) {
      this.input = input;
      this.indexById = indexById;
      deferrable = table.target().canSetLater(input);
      targets = new int[table.size()];
    }
  }

  RowDependencies(RowSpool spool) {
    this.spool = spool;
    parents = new int[spool.size()][];
    Arrays.fill(parents, NONE);
    Map<String, DigestMap> indexes = new HashMap<>();
    spool.tables().forEach(table -> refs.put(table, readRefs(table, indexes)));
    if (indexes.isEmpty()) {
      return;
    }
    int[] rows = IntStream.range(0, spool.size()).toArray();
    // The second pass keeps a valid order as it is, and breaks cycles at deferrable refs.
    int[] order = orderBy(orderBy(rows, ref -> true), ref -> !ref.deferrable);
    var created = new BitSet();
    for (int row : order) {
      SpooledTable table = spool.table(row);
      for (Ref ref : requireNonNull(refs.get(table))) {
        int target = ref.targets[row - table.start()];
        if (target < 0 || created.get(target)) {
          continue;
        }
        if (ref.deferrable) {
          var deferred = new DeferredRef(row, ref.input, target);
          bySource.computeIfAbsent(row, key -> new ArrayList<>()).add(deferred);
          byTarget.computeIfAbsent(target, key -> new ArrayList<>()).add(deferred);
        } else {
          unloadable.put(row, ref.input);
        }
      }
      parents[row] =
          IntStream.concat(
                  targets(row, ref -> true),
                  deferredUntil(row).stream().mapToInt(DeferredRef::source))
              .filter(created::get)
              .toArray();
      created.set(row);
    }
    refs.clear();
  }

  /** The table's refs to entities of the spool. {@code indexes} keeps their ids by entity. */
  private List<Ref> readRefs(SpooledTable table, Map<String, DigestMap> indexes) {
    List<Ref> found = new ArrayList<>();
    for (var ref : table.target().references().entrySet()) {
      for (SpooledTable other : spool.tables()) {
        if (other.target().name().equals(ref.getValue())) {
          DigestMap index = indexes.computeIfAbsent(ref.getValue(), key -> spool.indexById(other));
          found.add(new Ref(table, ref.getKey(), index));
        }
      }
    }
    for (int row = 0; row < table.size() && !found.isEmpty(); row++) {
      JsonNode payload = spool.get(table.start() + row).payload();
      for (Ref ref : found) {
        JsonNode id = payload.path(ref.input);
        ref.targets[row] = id.isString() ? ref.indexById.get(id.asString()) - 1 : -1;
      }
    }
    return found;
  }

  private IntStream targets(int row, Predicate<Ref> followed) {
    SpooledTable table = spool.table(row);
    return requireNonNull(refs.get(table)).stream()
        .filter(followed)
        .mapToInt(ref -> ref.targets[row - table.start()])
        .filter(target -> target >= 0);
  }

  private int[] orderBy(int[] rows, Predicate<Ref> followed) {
    for (int row : rows) {
      parents[row] = targets(row, followed).toArray();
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

  /** Whether the rows are of one table, and none refers to a row of it. */
  boolean isFlat(int[] rows) {
    SpooledTable table = spool.table(rows[0]);
    return Arrays.stream(rows)
        .allMatch(
            row ->
                row >= table.start()
                    && row < table.end()
                    && parents(row).allMatch(parent -> parent < table.start()));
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
