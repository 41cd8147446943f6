package dev.docket.graph.verify;

import java.util.BitSet;
import java.util.List;

/**
 * What is known of nodes at one point of a run, as sets of {@link Site#id}. A node is suspect while
 * it may have failed, and is cleared in a choice alternative that rules its failure out.
 *
 * @param ran certain to have run
 * @param suspect executables and pars that may have failed
 * @param hidden guaranteed only by a par that may have failed, so no source for a write
 * @param pending suspects whose writes wait for them to be cleared
 */
record Facts(BitSet ran, BitSet suspect, BitSet hidden, BitSet pending) {
  static Facts atStart() {
    return new Facts(new BitSet(), new BitSet(), new BitSet(), new BitSet());
  }

  boolean hasRun(Site site) {
    return ran.get(site.id());
  }

  Facts afterRunning(Site site) {
    return new Facts(Bits.with(ran, site.id()), suspect, hidden, pending);
  }

  Facts suspecting(Site site) {
    return new Facts(ran, Bits.with(suspect, site.id()), hidden, pending);
  }

  Facts awaiting(Site writer) {
    return new Facts(ran, suspect, hidden, Bits.with(pending, writer.id()));
  }

  /**
   * The facts at the point where control paths that all began with these facts meet again.
   *
   * @param possible the facts at the end of each control path that a run may have taken
   * @param certain those of the control paths that are certain to have been taken
   */
  Facts merge(List<Facts> possible, List<Facts> certain) {
    if (possible.isEmpty()) {
      return this;
    }
    var merged = new Facts(Bits.copy(ran), new BitSet(), new BitSet(), new BitSet());
    for (Facts way : possible) {
      merged.suspect.or(way.suspect);
      merged.hidden.or(way.hidden);
      merged.pending.or(way.pending);
    }
    merged.pending.and(pending);
    for (Facts way : certain) {
      merged.ran.or(way.ran);
      merged.pending.or(Bits.minus(way.pending, pending));
    }
    return merged;
  }

  /** The facts that hold both here and in {@code other}. */
  Facts common(Facts other) {
    return new Facts(
        Bits.common(ran, other.ran),
        Bits.common(suspect, other.suspect),
        Bits.common(hidden, other.hidden),
        Bits.common(pending, other.pending));
  }
}
