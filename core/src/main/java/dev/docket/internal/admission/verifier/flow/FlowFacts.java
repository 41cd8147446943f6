package dev.docket.internal.admission.verifier.flow;

import dev.docket.internal.admission.verifier.cases.BitSets;
import dev.docket.internal.admission.verifier.support.NodeSite;
import java.util.BitSet;
import java.util.List;

/**
 * What is known of nodes at one point of a run, as sets of {@link NodeSite#id}. A node is suspect
 * while it may have failed, and is cleared in a choice alternative that rules its failure out.
 *
 * @param ran certain to have run
 * @param suspect executables and pars that may have failed
 * @param hidden guaranteed only by a par that may have failed, so no source for a write
 * @param pending suspects whose writes wait for them to be cleared
 */
record FlowFacts(BitSet ran, BitSet suspect, BitSet hidden, BitSet pending) {
  static FlowFacts atStart() {
    return new FlowFacts(new BitSet(), new BitSet(), new BitSet(), new BitSet());
  }

  boolean hasRun(NodeSite site) {
    return ran.get(site.id());
  }

  FlowFacts afterRunning(NodeSite site) {
    return new FlowFacts(BitSets.with(ran, site.id()), suspect, hidden, pending);
  }

  FlowFacts withSuspect(NodeSite site) {
    return new FlowFacts(ran, BitSets.with(suspect, site.id()), hidden, pending);
  }

  FlowFacts withPendingWrites(NodeSite writer) {
    return new FlowFacts(ran, suspect, hidden, BitSets.with(pending, writer.id()));
  }

  /**
   * The facts at the point where control paths that all began with these facts meet again.
   *
   * @param possible the facts at the end of each control path that a run may have taken
   * @param certain those of the control paths that are certain to have been taken
   */
  FlowFacts merge(List<FlowFacts> possible, List<FlowFacts> certain) {
    if (possible.isEmpty()) {
      return this;
    }
    var merged = new FlowFacts(BitSets.copy(ran), new BitSet(), new BitSet(), new BitSet());
    for (FlowFacts way : possible) {
      merged.suspect.or(way.suspect);
      merged.hidden.or(way.hidden);
      merged.pending.or(way.pending);
    }
    merged.pending.and(pending);
    for (FlowFacts way : certain) {
      merged.ran.or(way.ran);
      merged.pending.or(BitSets.difference(way.pending, pending));
    }
    return merged;
  }

  /** The facts that hold both here and in {@code other}. */
  FlowFacts intersection(FlowFacts other) {
    return new FlowFacts(
        BitSets.intersection(ran, other.ran),
        BitSets.intersection(suspect, other.suspect),
        BitSets.intersection(hidden, other.hidden),
        BitSets.intersection(pending, other.pending));
  }
}
