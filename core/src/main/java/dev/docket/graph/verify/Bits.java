package dev.docket.graph.verify;

import java.util.BitSet;

/** Set algebra that leaves its arguments alone. Bit sets in this package are shared once built. */
final class Bits {
  private Bits() {}

  static BitSet copy(BitSet bits) {
    return (BitSet) bits.clone();
  }

  static BitSet upTo(int size) {
    var bits = new BitSet(size);
    bits.set(0, size);
    return bits;
  }

  static BitSet with(BitSet bits, int member) {
    BitSet result = copy(bits);
    result.set(member);
    return result;
  }

  static BitSet union(BitSet first, BitSet second) {
    BitSet result = copy(first);
    result.or(second);
    return result;
  }

  static BitSet common(BitSet first, BitSet second) {
    BitSet result = copy(first);
    result.and(second);
    return result;
  }

  static BitSet minus(BitSet first, BitSet second) {
    BitSet result = copy(first);
    result.andNot(second);
    return result;
  }
}
