package dev.docket.internal.admission.verifier.cases;

import java.util.BitSet;

/**
 * Extends a case table by one node or one map. Each earlier case becomes a run of rows, one for
 * each outcome that the node or map can have in that case.
 */
sealed interface CaseLayer permits NodeLayer, MapLayer {
  /**
   * The first row of an earlier case. The index one past the last case gives the number of rows.
   */
  int firstRow(int earlierCase);

  /** Whether this layer gives the term its value. */
  boolean assigns(SelectorTerm term);

  /** Whether every earlier case gets the same run of rows. */
  boolean isRegular();

  /** Of the first {@code rows} rows, those in which the term shows the labels often enough. */
  BitSet showing(SelectorTerm term, BitSet labels, long count, int rows);

  /**
   * A signature for each row. Rows that no guard can tell apart have equal signatures, and a row
   * with no label has 0.
   */
  int[] signatures();
}
