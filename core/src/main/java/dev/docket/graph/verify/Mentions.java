package dev.docket.graph.verify;

import static java.util.Objects.requireNonNull;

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
final class Mentions {
  /** Each node at least doubles the cases, so more than these are over the limit. */
  private static final int MAX_NODES = Integer.numberOfTrailingZeros(CaseFinder.MAX_CASES);

  private record Find(Mentions scope, BitSet terms) {}

  /** The map of which this describes one item, or null at the top level. */
  final @Nullable Site map;

  final Map<Site, List<Term>> nodes = new LinkedHashMap<>();
  final Map<Site, ControlFacts.Reach> reaches = new HashMap<>();
  final Map<Site, Mentions> maps = new LinkedHashMap<>();
  private final @Nullable Mentions outer;
  private final BitSet seen = new BitSet();

  private Mentions(@Nullable Mentions outer, @Nullable Site map) {
    this.outer = outer;
    this.map = map;
  }

  /** Returns null as soon as the cases are sure to be too many. */
  static @Nullable Mentions of(BitSet named, Terms terms, ControlFacts control, Budget budget) {
    var question = new Mentions(null, null);
    Deque<Find> finds = new ArrayDeque<>(List.of(new Find(question, named)));
    while (!finds.isEmpty()) {
      Find find = finds.remove();
      BitSet fresh = Bits.minus(find.terms(), find.scope().seen);
      find.scope().seen.or(fresh);
      for (int id = fresh.nextSetBit(0); id >= 0; id = fresh.nextSetBit(id + 1)) {
        Term term = terms.get(id);
        budget.lookups(8L + term.node.depth);
        find.scope().add(term, control, finds);
        if (question.nodes.size() > MAX_NODES) {
          return null;
        }
      }
    }
    return question;
  }

  /** The relevant nodes and maps, each after all those that its outcome can depend on. */
  List<Site> inFinishingOrder() {
    return Stream.concat(nodes.keySet().stream(), maps.keySet().stream())
        .distinct()
        .sorted(Site.BY_FINISH)
        .toList();
  }

  private void add(Term term, ControlFacts control, Deque<Find> finds) {
    Site owner = term.perItem == null ? term.node : requireNonNull(term.node.map);
    if (outer != null && !requireNonNull(map).contains(owner)) {
      finds.add(new Find(outer, Bits.with(new BitSet(), term.id)));
    } else if (term.perItem != null) {
      Mentions item = maps.computeIfAbsent(owner, unseen -> new Mentions(this, owner));
      finds.add(new Find(item, Bits.with(new BitSet(), term.perItem.id)));
    } else {
      nodes.computeIfAbsent(owner, unseen -> new ArrayList<>()).add(term);
      ControlFacts.Ending ending = control.endingOf(owner);
      if (ending != null) {
        finds.add(new Find(this, Bits.union(ending.success().terms, ending.failure().terms)));
      }
      if (map != null && !reaches.containsKey(owner)) {
        ControlFacts.Reach reach = control.reach(owner, map);
        reaches.put(owner, reach);
        finds.add(new Find(this, reach.condition().terms));
      }
    }
  }
}
