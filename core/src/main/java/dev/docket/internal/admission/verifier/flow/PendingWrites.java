package dev.docket.internal.admission.verifier.flow;

import dev.docket.internal.admission.verifier.cases.BitSets;
import dev.docket.internal.admission.verifier.support.NodeIndex;
import dev.docket.internal.admission.verifier.support.VerifierBudget;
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
  private final NodeIndex nodeIndex;
  private final VerifierBudget budget;
  private final Map<Integer, List<StateWrite>> byWriter = new HashMap<>();

  PendingWrites(NodeIndex nodeIndex, VerifierBudget budget) {
    this.nodeIndex = nodeIndex;
    this.budget = budget;
  }

  void put(int writer, List<StateWrite> writes) {
    byWriter.put(writer, writes);
  }

  List<StateWrite> of(int writer) {
    List<StateWrite> writes = byWriter.getOrDefault(writer, List.of());
    budget.chargeLookups(1L + writes.size());
    return writes;
  }

  /**
   * The writes that were pending in {@code before} and have taken effect in {@code after}, in
   * execution order.
   */
  List<StateWrite> released(FlowFacts before, FlowFacts after, StateScope scope) {
    List<StateWrite> released = new ArrayList<>();
    BitSet writers = BitSets.difference(before.pending(), after.pending());
    for (int id = writers.nextSetBit(0); id >= 0; id = writers.nextSetBit(id + 1)) {
      for (StateWrite write : of(id)) {
        if (!scope.isSlotClosedTo(nodeIndex.sites().get(id), write.target())) {
          released.add(write);
        }
      }
    }
    return released;
  }
}
