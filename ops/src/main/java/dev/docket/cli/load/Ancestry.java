package dev.docket.cli.load;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;

/** Which rows refer to other rows of the file, and so must be created after them. */
final class Ancestry {
  private static final int[] NONE = {};

  private final int[][] parents;

  Ancestry(Spool spool, List<String> references) {
    parents = new int[spool.size()][];
    Arrays.fill(parents, NONE);
    if (references.isEmpty()) {
      return;
    }
    Digests places = spool.places();
    for (int index = 0; index < spool.size(); index++) {
      JsonNode payload = spool.get(index).payload();
      parents[index] =
          references.stream()
              .filter(payload::has)
              .mapToInt(name -> places.get(payload.path(name).asString()) - 1)
              .filter(parent -> parent >= 0)
              .toArray();
    }
  }

  boolean isFlat() {
    return Arrays.stream(parents).allMatch(its -> its.length == 0);
  }

  IntStream parents(int index) {
    return Arrays.stream(parents[index]);
  }

  /**
   * The given rows in their order, each after those of its ancestors that are wanted. Rows that
   * refer to each other in a circle come in some order, which the server refuses.
   *
   * @param limit the walk stops once it has met more rows than this, and gives nothing
   */
  Optional<int[]> parentsFirst(int[] rows, IntPredicate wanted, int limit) {
    IntStream.Builder order = IntStream.builder();
    var met = new BitSet();
    int count = 0;
    Deque<Integer> path = new ArrayDeque<>();
    for (int row : rows) {
      if (met.get(row) || !wanted.test(row)) {
        continue;
      }
      path.push(row);
      while (!path.isEmpty()) {
        int last = path.element();
        if (!met.get(last) && ++count > limit) {
          return Optional.empty();
        }
        met.set(last);
        parents(last)
            .filter(parent -> !met.get(parent) && wanted.test(parent))
            .findFirst()
            .ifPresentOrElse(path::push, () -> order.add(path.pop()));
      }
    }
    return Optional.of(order.build().toArray());
  }
}
