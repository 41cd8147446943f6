package dev.docket.internal.admission.verifier.cases;

import static java.util.Objects.requireNonNull;

import dev.docket.internal.admission.verifier.support.NodeSite;
import dev.docket.internal.admission.verifier.support.VerifierBudget;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The nodes that a condition depends on: those that its guards name, and those that decide how a
 * named par ends or whether an item of a map reaches a named node.
 */
final class RelevantNodes {
  /** Each node at least doubles the cases, so more than these are over the limit. */
  private static final int MAX_NODES = Integer.numberOfTrailingZeros(CaseEnumerator.MAX_CASES);

  private record WorkItem(RelevantNodes scope, BitSet terms) {}

  /** The map of which this describes one item, or null at the top level. */
  final @Nullable NodeSite map;

  final Map<NodeSite, List<SelectorTerm>> nodes = new LinkedHashMap<>();
  final Map<NodeSite, ControlConditions.Reachability> reaches = new HashMap<>();
  final Map<NodeSite, RelevantNodes> maps = new LinkedHashMap<>();
  private final @Nullable RelevantNodes outer;
  private final BitSet seen = new BitSet();

  private RelevantNodes(@Nullable RelevantNodes outer, @Nullable NodeSite map) {
    this.outer = outer;
    this.map = map;
  }

  /** Returns null as soon as the cases are sure to be too many. */
  static @Nullable RelevantNodes of(
      BitSet named, TermTable terms, ControlConditions control, VerifierBudget budget) {
    var top = new RelevantNodes(null, null);
    Deque<WorkItem> worklist = new ArrayDeque<>(List.of(new WorkItem(top, named)));
    while (!worklist.isEmpty()) {
      WorkItem work = worklist.remove();
      BitSet fresh = BitSets.difference(work.terms(), work.scope().seen);
      work.scope().seen.or(fresh);
      for (int id = fresh.nextSetBit(0); id >= 0; id = fresh.nextSetBit(id + 1)) {
        SelectorTerm term = terms.get(id);
        budget.chargeLookups(8L + term.node.depth);
        work.scope().add(term, control, worklist);
        if (top.nodes.size() > MAX_NODES) {
          return null;
        }
      }
    }
    return top;
  }

  /** The relevant nodes and maps, each after all those that its outcome can depend on. */
  List<NodeSite> inFinishingOrder() {
    return Stream.concat(nodes.keySet().stream(), maps.keySet().stream())
        .distinct()
        .sorted(NodeSite.BY_FINISH)
        .toList();
  }

  private void add(SelectorTerm term, ControlConditions control, Deque<WorkItem> worklist) {
    NodeSite owner = term.perItem == null ? term.node : requireNonNull(term.node.map);
    if (outer != null && !requireNonNull(map).contains(owner)) {
      worklist.add(new WorkItem(outer, BitSets.with(new BitSet(), term.id)));
    } else if (term.perItem != null) {
      RelevantNodes item = maps.computeIfAbsent(owner, unseen -> new RelevantNodes(this, owner));
      worklist.add(new WorkItem(item, BitSets.with(new BitSet(), term.perItem.id)));
    } else {
      nodes.computeIfAbsent(owner, unseen -> new ArrayList<>()).add(term);
      ControlConditions.ParOutcome outcome = control.outcomeOf(owner);
      if (outcome != null) {
        worklist.add(
            new WorkItem(this, BitSets.union(outcome.success().terms, outcome.failure().terms)));
      }
      if (map != null && !reaches.containsKey(owner)) {
        ControlConditions.Reachability reach = control.reachability(owner, map);
        reaches.put(owner, reach);
        worklist.add(new WorkItem(this, reach.condition().terms));
      }
    }
  }
}
