package dev.docket.graph.verify;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The writes of each executable, which take effect only once its failure is ruled out. The walk
 * never re-enters a group, so one table serves all control paths. Writes that a group does not
 * promote are removed as the walk leaves it.
 */
final class PendingWrites {
  private final Outline outline;
  private final Budget budget;
  private final Map<Integer, List<Write>> byWriter = new HashMap<>();

  PendingWrites(Outline outline, Budget budget) {
    this.outline = outline;
    this.budget = budget;
  }

  void put(int writer, List<Write> writes) {
    byWriter.put(writer, writes);
  }

  List<Write> of(int writer) {
    List<Write> writes = byWriter.getOrDefault(writer, List.of());
    budget.lookups(1L + writes.size());
    return writes;
  }

  /**
   * The writes that were pending in {@code before} and have taken effect in {@code after}, in
   * execution order.
   */
  List<Write> released(Facts before, Facts after, Scope scope) {
    List<Write> released = new ArrayList<>();
    BitSet writers = Bits.minus(before.pending(), after.pending());
    for (int id = writers.nextSetBit(0); id >= 0; id = writers.nextSetBit(id + 1)) {
      for (Write write : of(id)) {
        if (!scope.isSlotClosedTo(outline.sites().get(id), write.target())) {
          released.add(write);
        }
      }
    }
    return released;
  }
}
