package dev.docket.internal.admission.verifier.cases;

import dev.docket.graph.ControlSelector;
import dev.docket.internal.admission.verifier.support.NodeSite;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A valid control selector, as a variable to which each case assigns a value.
 *
 * <p>An ordinary term shows at most one label. One that is counted over a map shows a label once
 * for each item in which its {@link #perItem} term does.
 */
public final class SelectorTerm {
  final int id;
  public final NodeSite node;
  final ControlSelector.Source source;

  /** Sorted. Sets of this term's labels are sets of indexes into this list. */
  public final List<String> labels;

  final @Nullable SelectorTerm perItem;

  SelectorTerm(
      int id,
      NodeSite node,
      ControlSelector.Source source,
      List<String> labels,
      @Nullable SelectorTerm perItem) {
    this.id = id;
    this.node = node;
    this.source = source;
    this.labels = labels;
    this.perItem = perItem;
  }

  /** Those of {@code wanted} that this term can show. */
  public BitSet indexesOf(Set<String> wanted) {
    var indexes = new BitSet();
    for (String label : wanted.size() < labels.size() ? wanted : labels) {
      int index = Collections.binarySearch(labels, label);
      if (index >= 0 && wanted.contains(label)) {
        indexes.set(index);
      }
    }
    return indexes;
  }
}
