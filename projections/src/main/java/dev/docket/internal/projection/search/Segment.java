package dev.docket.internal.projection.search;

import java.util.Collection;

/**
 * The postings of a tenant's instances that were created after those of the segment before.
 *
 * @param id the position of the last creation that it covers
 * @param postings how many it has
 * @param unindexed how many of them have the term {@link SearchTerms#UNINDEXED}
 */
record Segment(String tenant, long id, long postings, long unindexed) {
  /** Counts some postings in, or out if the sign is negative. */
  Segment counting(Collection<Posting> some, int sign) {
    long tooLong = some.stream().filter(each -> each.term() == SearchTerms.UNINDEXED).count();
    return new Segment(
        tenant, id, postings + (long) sign * some.size(), unindexed + sign * tooLong);
  }
}
