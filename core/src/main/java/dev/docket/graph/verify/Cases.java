package dev.docket.graph.verify;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;

/**
 * A truth table: every combination of outcomes of some nodes, numbered from 0. No case is built as
 * an object. A condition is evaluated for all cases at once, as a bit set.
 */
final class Cases {
  /** Counts saturate at this value, which is above every limit and cannot overflow. */
  static final int TOO_MANY = (1 << 20) + 1;

  private static final int MAX_REMEMBERED_BYTES = 8 << 20;
  private static final int BYTES_PER_ENTRY = 128;

  private final List<Layer> layers;
  private final int size;
  private final BitSet terms;
  private final Budget budget;
  private final Map<Condition, BitSet> remembered;

  /** The table over no nodes, which has one case. */
  Cases(Budget budget) {
    this(List.of(), 1, new BitSet(), budget);
  }

  private Cases(List<Layer> layers, int size, BitSet terms, Budget budget) {
    this.layers = layers;
    this.size = size;
    this.terms = terms;
    this.budget = budget;
    this.remembered =
        new RecentlyUsed<>(MAX_REMEMBERED_BYTES / (size / Byte.SIZE + BYTES_PER_ENTRY));
  }

  Cases extend(Layer layer, BitSet newTerms) {
    List<Layer> extended = new ArrayList<>(layers);
    extended.add(layer);
    budget.steps((layer.isRegular() ? size / Long.SIZE : 4L * size) + layers.size());
    return new Cases(extended, layer.firstRow(size), Bits.union(terms, newTerms), budget);
  }

  int size() {
    return size;
  }

  /** Whether these cases give a value to every term of the condition. */
  boolean decide(Condition condition) {
    return Bits.minus(condition.terms, terms).isEmpty();
  }

  /** The cases in which the condition holds. */
  BitSet where(Condition condition) {
    budget.lookups(2);
    BitSet holding = remembered.get(condition);
    if (holding == null) {
      holding = condition.evaluate(this);
      remember(condition, holding);
    }
    return holding;
  }

  boolean remembers(Condition condition) {
    return remembered.containsKey(condition);
  }

  void remember(Condition condition, BitSet holding) {
    budget.steps(2L * size / Long.SIZE);
    remembered.put(condition, holding);
  }

  Tally newTally() {
    return new Tally(size, budget);
  }

  /** The cases in which the term shows these labels at least {@code count} times. */
  BitSet showing(Term term, BitSet labels, long count) {
    int index = layers.size() - 1;
    while (!layers.get(index).decides(term)) {
      index--;
    }
    int earlier = sizeBefore(index);
    // Regular layers repeat one pattern, and 64 repeats of it end on a word boundary.
    boolean repeats =
        earlier > Long.SIZE
            && layers.subList(index, layers.size()).stream().allMatch(Layer::isRegular);
    int rowCount = layers.get(index).firstRow(repeats ? Long.SIZE : earlier);
    budget.steps(8L * layers.size() + 4L * rowCount);
    BitSet rows = layers.get(index).showing(term, labels, count, rowCount);
    BitSet cases = index == layers.size() - 1 ? rows : casesExtending(rows, index + 1);
    return repeats ? Bits.repeat(cases, size / earlier, size) : cases;
  }

  private int sizeBefore(int layerIndex) {
    int rows = 1;
    for (Layer layer : layers.subList(0, layerIndex)) {
      rows = layer.firstRow(rows);
    }
    return rows;
  }

  private BitSet casesExtending(BitSet rows, int nextLayer) {
    var cases = new BitSet(size);
    int from = rows.nextSetBit(0);
    while (from >= 0) {
      int to = rows.nextClearBit(from);
      cases.set(firstCase(nextLayer, from), firstCase(nextLayer, to));
      from = rows.nextSetBit(to);
    }
    return cases;
  }

  /** The first of these cases to extend a case of {@code earlier}, which these were built from. */
  int firstExtending(Cases earlier, int earlierCase) {
    return firstCase(earlier.layers.size(), earlierCase);
  }

  private int firstCase(int nextLayer, int row) {
    int first = row;
    for (int i = nextLayer; i < layers.size(); i++) {
      first = layers.get(i).firstRow(first);
    }
    budget.steps(4L * (layers.size() - nextLayer));
    return first;
  }

  /** As {@link Layer#appearances}, over all the layers added since {@code earlier}. */
  int[] appearancesBeyond(Cases earlier) {
    int[] soFar = new int[earlier.size];
    for (Layer layer : layers.subList(earlier.layers.size(), layers.size())) {
      int[] joint = layer.appearances();
      var pairs = new PairNumbers();
      for (int i = 0; i < soFar.length; i++) {
        for (int row = layer.firstRow(i); row < layer.firstRow(i + 1); row++) {
          joint[row] = pairs.of(soFar[i], joint[row]);
        }
      }
      budget.lookups(2L * joint.length);
      soFar = joint;
    }
    return soFar;
  }
}
