package dev.docket.internal.admission.verifier.cases;

import dev.docket.graph.ControlSelector;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The outcomes of one node that the relevant terms can distinguish. A run of rows lists every
 * combination of labels, then an executable's failures, and then one row with no label if the node
 * need not have run.
 */
final class NodeLayer implements CaseLayer {
  /** The signals of an executable, or the one term of a group. */
  private final List<SelectorTerm> labelled = new ArrayList<>();

  private @Nullable SelectorTerm error;
  private final int combinations;
  private final int outcomes;
  private final BitSet reached;
  private final int earlierCases;
  private final int rowsIfReached;

  /** Null if the node is reached in every case, and rows can be found by arithmetic. */
  private final int @Nullable [] firstRows;

  /**
   * Numbers the rows without listing them, so a layer that proves too large has cost little.
   *
   * @param reached the earlier cases in which the node can run
   * @param optional whether it may not have run even in those
   */
  NodeLayer(List<SelectorTerm> terms, int earlierCases, BitSet reached, boolean optional) {
    long product = 1;
    for (SelectorTerm term : terms) {
      if (term.source == ControlSelector.Source.ERROR) {
        error = term;
      } else {
        labelled.add(term);
        product = Math.min(product * term.labels.size(), CaseTable.TOO_MANY);
      }
    }
    boolean canFail = terms.get(0).source != ControlSelector.Source.GROUP;
    this.combinations = (int) product;
    this.outcomes = combinations + (error != null ? error.labels.size() : canFail ? 1 : 0);
    this.reached = reached;
    this.earlierCases = earlierCases;
    this.rowsIfReached = outcomes + (optional ? 1 : 0);
    this.firstRows =
        reached.nextClearBit(0) == earlierCases
            ? null
            : firstRows(earlierCases, reached, rowsIfReached);
  }

  private static int[] firstRows(int earlierCases, BitSet reached, int rowsIfReached) {
    int[] first = new int[earlierCases + 1];
    for (int i = 0; i < earlierCases; i++) {
      first[i + 1] = Math.min(first[i] + (reached.get(i) ? rowsIfReached : 1), CaseTable.TOO_MANY);
    }
    return first;
  }

  @Override
  public int firstRow(int earlierCase) {
    return firstRows == null
        ? (int) Math.min((long) earlierCase * rowsIfReached, CaseTable.TOO_MANY)
        : firstRows[earlierCase];
  }

  @Override
  public boolean isRegular() {
    return firstRows == null;
  }

  @Override
  public boolean assigns(SelectorTerm term) {
    return term.equals(error) || labelled.contains(term);
  }

  @Override
  public BitSet showing(SelectorTerm term, BitSet labels, long count, int rows) {
    int[] matching = outcomesShowing(term, labels);
    long[] words = new long[rows / Long.SIZE + 1];
    for (int i = reached.nextSetBit(0);
        i >= 0 && firstRow(i) < rows;
        i = reached.nextSetBit(i + 1)) {
      for (int outcome : matching) {
        int row = firstRow(i) + outcome;
        words[row / Long.SIZE] |= 1L << row;
      }
    }
    return BitSet.valueOf(words);
  }

  private int[] outcomesShowing(SelectorTerm term, BitSet labels) {
    if (reached.isEmpty()) {
      return new int[0];
    }
    if (term.equals(error)) {
      return labels.stream().map(label -> combinations + label).toArray();
    }
    // A combination's number has one digit for each labelled term.
    int stride = 1;
    for (SelectorTerm lessSignificant : labelled.subList(0, labelled.indexOf(term))) {
      stride *= lessSignificant.labels.size();
    }
    IntStream.Builder matching = IntStream.builder();
    for (int start = 0; start < combinations; start += stride * term.labels.size()) {
      for (int label = labels.nextSetBit(0); label >= 0; label = labels.nextSetBit(label + 1)) {
        for (int offset = 0; offset < stride; offset++) {
          matching.add(start + label * stride + offset);
        }
      }
    }
    return matching.build().toArray();
  }

  @Override
  public int[] signatures() {
    int[] signatures = new int[firstRow(earlierCases)];
    for (int i = reached.nextSetBit(0); i >= 0; i = reached.nextSetBit(i + 1)) {
      for (int outcome = 0; outcome < outcomes; outcome++) {
        boolean visible = outcome < combinations ? !labelled.isEmpty() : error != null;
        signatures[firstRow(i) + outcome] = visible ? outcome + 1 : 0;
      }
    }
    return signatures;
  }
}
