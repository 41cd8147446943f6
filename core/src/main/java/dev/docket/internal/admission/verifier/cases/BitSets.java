package dev.docket.internal.admission.verifier.cases;

import java.util.Arrays;
import java.util.BitSet;

/**
 * Set operations that do not modify their arguments. The verifier shares bit sets once they are
 * built.
 */
public final class BitSets {
  private BitSets() {}

  public static BitSet copy(BitSet bits) {
    return (BitSet) bits.clone();
  }

  static BitSet allBelow(int size) {
    var bits = new BitSet(size);
    bits.set(0, size);
    return bits;
  }

  /** Repeats the pattern's first {@code words} words up to a length of {@code size} bits. */
  static BitSet repeat(BitSet pattern, int words, int size) {
    long[] repeated = Arrays.copyOf(pattern.toLongArray(), size / Long.SIZE + 1);
    for (int i = words; i < repeated.length; i++) {
      repeated[i] = repeated[i - words];
    }
    repeated[repeated.length - 1] &= (1L << (size % Long.SIZE)) - 1;
    return BitSet.valueOf(repeated);
  }

  public static BitSet with(BitSet bits, int member) {
    BitSet result = copy(bits);
    result.set(member);
    return result;
  }

  public static BitSet union(BitSet first, BitSet second) {
    BitSet result = copy(first);
    result.or(second);
    return result;
  }

  public static BitSet intersection(BitSet first, BitSet second) {
    BitSet result = copy(first);
    result.and(second);
    return result;
  }

  public static BitSet difference(BitSet first, BitSet second) {
    BitSet result = copy(first);
    result.andNot(second);
    return result;
  }
}
