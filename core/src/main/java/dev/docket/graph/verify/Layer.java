package dev.docket.graph.verify;

import java.util.BitSet;

/**
 * Adds one node, or one map, to a list of cases: each case so far becomes a run of one or more
 * rows, one for each thing that the newcomer can do in that case.
 */
sealed interface Layer permits NodeLayer, MapLayer {
  /** The first row of a case so far. One past the last case gives the number of rows. */
  int firstRow(int earlierCase);

  /** Whether this layer gives the term its value. */
  boolean decides(Term term);

  /** The rows in which the term shows these labels at least {@code count} times. */
  BitSet showing(Term term, BitSet labels, long count);

  /**
   * A number for each row, equal where no guard can tell rows apart, and 0 where no label shows.
   */
  int[] appearances();
}
