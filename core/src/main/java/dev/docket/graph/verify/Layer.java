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

  /** Whether every case so far gets the same run of rows. */
  boolean isRegular();

  /** Of the first {@code rows} rows, those in which the term shows the labels often enough. */
  BitSet showing(Term term, BitSet labels, long count, int rows);

  /**
   * A number for each row, equal where no guard can tell rows apart, and 0 where no label shows.
   */
  int[] appearances();
}
