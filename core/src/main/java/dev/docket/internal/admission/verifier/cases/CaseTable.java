package dev.docket.internal.admission.verifier.cases;

import dev.docket.internal.admission.verifier.support.VerifierBudget;
import dev.docket.internal.support.LruMap;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;

/**
 * A truth table: every combination of outcomes of some nodes, numbered from 0. No case is built as
 * an object. A condition is evaluated for all cases at once, as a bit set.
 */
public final class CaseTable {
  /** Counts saturate at this value, which is above every limit and cannot overflow. */
  static final int TOO_MANY = (1 << 20) + 1;

  private static final int MAX_CACHED_BYTES = 8 << 20;
  private static final int BYTES_PER_ENTRY = 128;

  private final List<CaseLayer> layers;
  private final int size;
  private final BitSet terms;
  private final VerifierBudget budget;
  private final Map<Condition, BitSet> cached;

  /** The table over no nodes, which has one case. */
  CaseTable(VerifierBudget budget) {
    this(List.of(), 1, new BitSet(), budget);
  }

  private CaseTable(List<CaseLayer> layers, int size, BitSet terms, VerifierBudget budget) {
    this.layers = layers;
    this.size = size;
    this.terms = terms;
    this.budget = budget;
    this.cached = new LruMap<>(MAX_CACHED_BYTES / (size / Byte.SIZE + BYTES_PER_ENTRY));
  }

  CaseTable extend(CaseLayer layer, BitSet newTerms) {
    List<CaseLayer> extended = new ArrayList<>(layers);
    extended.add(layer);
    budget.chargeSteps((layer.isRegular() ? size / Long.SIZE : 4L * size) + layers.size());
    return new CaseTable(extended, layer.firstRow(size), BitSets.union(terms, newTerms), budget);
  }

  int size() {
    return size;
  }

  /** Whether these cases give a value to every term of the condition. */
  boolean assignsAllTermsOf(Condition condition) {
    return BitSets.difference(condition.terms, terms).isEmpty();
  }

  /** The cases in which the condition holds. */
  public BitSet where(Condition condition) {
    budget.chargeLookups(2);
    BitSet holding = cached.get(condition);
    if (holding == null) {
      holding = condition.evaluate(this);
      cache(condition, holding);
    }
    return holding;
  }

  boolean isCached(Condition condition) {
    return cached.containsKey(condition);
  }

  void cache(Condition condition, BitSet holding) {
    budget.chargeSteps(2L * size / Long.SIZE);
    cached.put(condition, holding);
  }

  public CaseCounter newCounter() {
    return new CaseCounter(size, budget);
  }

  /** The cases in which the term shows these labels at least {@code count} times. */
  BitSet showing(SelectorTerm term, BitSet labels, long count) {
    int index = layers.size() - 1;
    while (!layers.get(index).assigns(term)) {
      index--;
    }
    int earlier = sizeBefore(index);
    // Regular layers repeat one pattern, and 64 repeats of it end on a word boundary.
    boolean repeats =
        earlier > Long.SIZE
            && layers.subList(index, layers.size()).stream().allMatch(CaseLayer::isRegular);
    int rowCount = layers.get(index).firstRow(repeats ? Long.SIZE : earlier);
    budget.chargeSteps(8L * layers.size() + 4L * rowCount);
    BitSet rows = layers.get(index).showing(term, labels, count, rowCount);
    BitSet cases = index == layers.size() - 1 ? rows : casesExtending(rows, index + 1);
    return repeats ? BitSets.repeat(cases, size / earlier, size) : cases;
  }

  private int sizeBefore(int layerIndex) {
    int rows = 1;
    for (CaseLayer layer : layers.subList(0, layerIndex)) {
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
  int firstExtending(CaseTable earlier, int earlierCase) {
    return firstCase(earlier.layers.size(), earlierCase);
  }

  private int firstCase(int nextLayer, int row) {
    int first = row;
    for (int i = nextLayer; i < layers.size(); i++) {
      first = layers.get(i).firstRow(first);
    }
    budget.chargeSteps(4L * (layers.size() - nextLayer));
    return first;
  }

  /** As {@link CaseLayer#signatures}, over all the layers added since {@code earlier}. */
  int[] signaturesSince(CaseTable earlier) {
    int[] soFar = new int[earlier.size];
    for (CaseLayer layer : layers.subList(earlier.layers.size(), layers.size())) {
      int[] joint = layer.signatures();
      var pairs = new PairNumbering();
      for (int i = 0; i < soFar.length; i++) {
        for (int row = layer.firstRow(i); row < layer.firstRow(i + 1); row++) {
          joint[row] = pairs.of(soFar[i], joint[row]);
        }
      }
      budget.chargeLookups(2L * joint.length);
      soFar = joint;
    }
    return soFar;
  }
}
