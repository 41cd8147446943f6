package dev.docket.internal.projection.search;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/**
 * Says that an instance has one of the {@link SearchTerms}.
 *
 * @param born the position at which the instance was created
 */
record Posting(long term, long born) implements Comparable<Posting> {
  static final int BYTES = 2 * Long.BYTES;

  @Override
  public int compareTo(Posting other) {
    return term == other.term ? Long.compare(born, other.born) : Long.compare(term, other.term);
  }

  /** These sort as the postings do. */
  byte[] toBytes() {
    return encode(List.of(this));
  }

  static byte[] encode(List<Posting> postings) {
    var bytes = ByteBuffer.allocate(postings.size() * BYTES);
    postings.forEach(each -> bytes.putLong(each.term ^ Long.MIN_VALUE).putLong(each.born));
    return bytes.array();
  }

  static List<Posting> decode(byte[] encoded) {
    List<Posting> postings = new ArrayList<>(encoded.length / BYTES);
    for (var bytes = ByteBuffer.wrap(encoded); bytes.remaining() >= BYTES; ) {
      postings.add(new Posting(bytes.getLong() ^ Long.MIN_VALUE, bytes.getLong()));
    }
    return postings;
  }

  /** The last of some encoded postings. */
  static Posting lastOf(byte[] encoded) {
    var bytes = ByteBuffer.wrap(encoded, encoded.length - BYTES, BYTES);
    return new Posting(bytes.getLong() ^ Long.MIN_VALUE, bytes.getLong());
  }
}
