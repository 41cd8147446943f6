package dev.docket.internal.projection.instance;

import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * A Bloom filter of the keys in one of a table's indexes, which spares most reads for a key that is
 * not there. Each such read fills it with a page of the index, so it never causes a pause, and an
 * index that is seldom asked costs nothing. It must be given every key that the table gains.
 */
final class KeyFilter<K> {
  /** A page costs about as much as a few reads. */
  static final int PAGE = 256;

  private static final int READS_BEFORE_FILLING = 16;
  private static final int FIRST_BITS = 1 << 15;

  /** Two megabytes, which rule out most keys of up to five million. */
  private static final int MOST_BITS = 1 << 24;

  private static final int GROWTH = 8;

  /** With one bit in this many set, one absent key in 64 passes. */
  private static final int SPARSE = 8;

  private static final long GOLDEN_RATIO = 0x9e3779b97f4a7c15L;

  private final Function<Optional<K>, List<K>> pageAfter;
  private final boolean fills;
  private final BitSet bits = new BitSet(0);
  private int size = FIRST_BITS;
  private int set;
  private int reads;
  private Optional<K> last = Optional.empty();
  private boolean whole;

  /** {@code pageAfter} gives the index's next keys in order, and none only at its end. */
  KeyFilter(Function<Optional<K>, List<K>> pageAfter, boolean fills) {
    this.fills = fills;
    this.pageAfter = pageAfter;
  }

  /** Whether the index is sure not to have the key. */
  boolean excludes(K key) {
    return whole && !(bits.get(bit(key, 0)) && bits.get(bit(key, 1)));
  }

  /** Whether it needs the keys that the table gains. Until then, filling will find them. */
  boolean hasBegun() {
    return reads > READS_BEFORE_FILLING;
  }

  /** For each read that a whole filter might have spared. */
  void onRead() {
    if (fills && !whole && set < size / 2 && ++reads > READS_BEFORE_FILLING) {
      List<K> page = pageAfter.apply(last);
      whole = page.isEmpty();
      last = page.stream().reduce((earlier, later) -> later);
      page.forEach(this::add);
    }
  }

  /** A filter that has become dense starts again, larger. */
  void add(K key) {
    for (int hash = 0; hash < 2; hash++) {
      int bit = bit(key, hash);
      set += bits.get(bit) ? 0 : 1;
      bits.set(bit);
    }
    if (set > size / SPARSE && size < MOST_BITS) {
      size *= GROWTH;
      bits.clear();
      set = 0;
      last = Optional.empty();
      whole = false;
    }
  }

  private int bit(K key, int hash) {
    long mixed = key.hashCode() * GOLDEN_RATIO;
    mixed = (mixed ^ (mixed >>> Integer.SIZE)) * GOLDEN_RATIO;
    return (int) (mixed >>> (Long.SIZE - (hash + 1) * Integer.numberOfTrailingZeros(MOST_BITS)))
        & (size - 1);
  }
}
