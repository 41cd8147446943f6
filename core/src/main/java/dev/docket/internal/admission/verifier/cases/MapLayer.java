package dev.docket.internal.admission.verifier.cases;

import static java.util.Objects.requireNonNull;

import dev.docket.graph.GraphNode;
import dev.docket.internal.admission.verifier.support.NodeSite;
import java.util.BitSet;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Every multiset of item outcomes that one map can have. A row is an earlier row plus one more
 * item, so counting a label over all rows is one pass, however many items the map may take.
 */
final class MapLayer implements CaseLayer {
  private static final int EMPTY = -1;

  private final NodeSite map;

  /** The cases so far, extended by the nodes of one item. */
  private final CaseTable items;

  private final int[] itemSignatures;
  private final int[] firstRows;

  /** For each row, the row that lacks its last item, and that item as a case of {@link #items}. */
  private final int[] shorter;

  private final int[] lastItem;

  private MapLayer(NodeSite map, CaseTable items, int[] itemSignatures, int[] firstRows) {
    this.map = map;
    this.items = items;
    this.itemSignatures = itemSignatures;
    this.firstRows = firstRows;
    this.shorter = new int[firstRows[firstRows.length - 1]];
    this.lastItem = new int[shorter.length];
  }

  /**
   * Returns null if there would be more than {@code maxRows} rows.
   *
   * @param legalItems the cases of {@code items} that contradict no join
   */
  static @Nullable MapLayer over(
      NodeSite map, CaseTable earlier, CaseTable items, BitSet legalItems, int maxRows) {
    long maxItems = Math.min(((GraphNode.MapOver) map.node).maxItems(), CaseTable.TOO_MANY);
    int[] signatures = items.signaturesSince(earlier);
    int[][] outcomes = new int[earlier.size()][];
    int[] firstRows = new int[earlier.size() + 1];
    for (int i = 0; i < earlier.size(); i++) {
      SortedMap<Integer, Integer> visible = new TreeMap<>();
      int end = items.firstExtending(earlier, i + 1);
      for (int item = items.firstExtending(earlier, i); item < end; item++) {
        if (legalItems.get(item) && signatures[item] != 0) {
          visible.putIfAbsent(signatures[item], item);
        }
      }
      outcomes[i] = visible.values().stream().mapToInt(Integer::intValue).toArray();
      firstRows[i + 1] = firstRows[i] + multisets(maxItems, outcomes[i].length);
      if (firstRows[i + 1] > maxRows) {
        return null;
      }
    }
    var layer = new MapLayer(map, items, signatures, firstRows);
    for (int i = 0; i < earlier.size(); i++) {
      layer.list(outcomes[i], firstRows[i], firstRows[i + 1]);
    }
    return layer;
  }

  /** The binomial coefficient C(maxItems + outcomes, outcomes). */
  private static int multisets(long maxItems, int outcomes) {
    long count = 1;
    for (int i = 1; i <= outcomes && count < CaseTable.TOO_MANY; i++) {
      count = count * (maxItems + i) / i;
    }
    return (int) Math.min(count, CaseTable.TOO_MANY);
  }

  /** Lists multisets by size, adding outcomes in ascending order only, so that none repeats. */
  private void list(int[] outcomes, int from, int to) {
    int[] lastOutcome = new int[to - from];
    shorter[from] = EMPTY;
    int next = from + 1;
    for (int row = from; next < to; row++) {
      for (int outcome = lastOutcome[row - from]; outcome < outcomes.length; outcome++, next++) {
        shorter[next] = row;
        lastItem[next] = outcomes[outcome];
        lastOutcome[next - from] = outcome;
      }
    }
  }

  @Override
  public int firstRow(int earlierCase) {
    return firstRows[earlierCase];
  }

  @Override
  public boolean assigns(SelectorTerm term) {
    return term.perItem != null && map.equals(term.node.map);
  }

  @Override
  public boolean isRegular() {
    return false;
  }

  @Override
  public BitSet showing(SelectorTerm term, BitSet labels, long count, int rows) {
    BitSet matchingItems = items.showing(requireNonNull(term.perItem), labels, 1);
    int[] matches = new int[rows];
    long[] words = new long[rows / Long.SIZE + 1];
    for (int row = 0; row < rows; row++) {
      if (shorter[row] != EMPTY) {
        matches[row] = matches[shorter[row]] + (matchingItems.get(lastItem[row]) ? 1 : 0);
        words[row / Long.SIZE] |= (matches[row] >= count ? 1L : 0L) << row;
      }
    }
    return BitSet.valueOf(words);
  }

  @Override
  public int[] signatures() {
    var pairs = new PairNumbering();
    int[] signatures = new int[shorter.length];
    for (int row = 0; row < shorter.length; row++) {
      if (shorter[row] != EMPTY) {
        signatures[row] = pairs.of(signatures[shorter[row]], itemSignatures[lastItem[row]]);
      }
    }
    return signatures;
  }
}
