package dev.docket.internal.cli.load;

import java.util.BitSet;
import java.util.stream.IntStream;

/**
 * One source's place in the spool.
 *
 * @param component shared by the tables whose refs form a cycle
 * @param end one past its last row's index
 */
record SpooledTable(LoadSource source, int component, int start, int end) {
  LoadTarget target() {
    return source.target();
  }

  RowErrors errors() {
    return new RowErrors(source.report(), source::heading);
  }

  int size() {
    return end - start;
  }

  IntStream rows() {
    return IntStream.range(start, end);
  }

  /** A copy of the set with only this table's rows. */
  BitSet among(BitSet rows) {
    BitSet own = rows.get(0, end);
    own.clear(0, start);
    return own;
  }
}
