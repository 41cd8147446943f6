package dev.docket.internal.projection.search;

/**
 * A place in the order of a tenant's postings. A page is stored under the place of its last one, so
 * no term outlives its posting.
 */
record PageKey(long segment, Posting posting) implements Comparable<PageKey> {
  @Override
  public int compareTo(PageKey other) {
    return segment == other.segment
        ? posting.compareTo(other.posting)
        : Long.compare(segment, other.segment);
  }
}
