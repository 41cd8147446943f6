package dev.docket.internal.projection.search;

import dev.docket.internal.projection.sql.JdbcStatements;
import java.util.Arrays;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import org.jooq.DSLContext;
import org.jspecify.annotations.Nullable;

/**
 * A checksum of what a {@link SearchIndex} holds. Its segments and pages depend on how the events
 * were batched, so two indexes of one log differ row by row, but have the same checksum. A posting
 * that a search would not find counts differently.
 */
public final class SearchIndexDigest {
  private static final int PAGES_PER_READ = 1_000;

  private final DSLContext sql;
  private final String table;
  private long sum;

  @SuppressWarnings("ArrayRecordComponent") // Pages are never compared.
  private record Page(byte[] bound, byte[] postings) {}

  private SearchIndexDigest(DSLContext sql, String table) {
    this.sql = sql;
    this.table = table;
  }

  /** Empty if the table is not part of a search index. */
  public static Optional<Long> of(DSLContext sql, String name) {
    if (name.endsWith(SearchIndex.PAGES)) {
      String table = name.substring(0, name.length() - SearchIndex.PAGES.length());
      return Optional.of(new SearchIndexDigest(sql, table).ofPages());
    }
    if (!name.endsWith(SearchIndex.SEGMENTS)) {
      return Optional.empty();
    }
    return Optional.of(
        JdbcStatements.query(
                sql,
                "select tenant, sum(postings), sum(unindexed) from " + name + " group by tenant",
                row -> hash(row.getString(1), row.getLong(2), row.getLong(3)) * row.getLong(2))
            .stream()
            .reduce(0L, Long::sum));
  }

  private long ofPages() {
    for (String tenant :
        JdbcStatements.query(
            sql,
            "select distinct tenant from " + table + SearchIndex.PAGES,
            row -> row.getString(1))) {
      NavigableMap<Long, Segment> segments = new SearchIndex(sql, table, tenant).segments();
      segments.values().forEach(segment -> addSegment(segment, segments.lowerKey(segment.id())));
    }
    return sum + strayPages();
  }

  private void addSegment(Segment listed, @Nullable Long before) {
    String tenant = listed.tenant();
    long segment = listed.id();
    @Nullable Posting previous = null;
    long unindexed = 0;
    List<Page> pages = pagesAfter(tenant, segment, new byte[0]);
    while (!pages.isEmpty()) {
      for (Page page : pages) {
        for (Posting posting : Posting.decode(page.postings())) {
          boolean inPlace =
              (previous == null || previous.compareTo(posting) < 0)
                  && (before == null || before < posting.born())
                  && posting.born() <= segment;
          sum += inPlace ? hash(tenant, posting.term(), posting.born()) : 1;
          unindexed += posting.term() == SearchTerms.UNINDEXED ? 1 : 0;
          previous = posting;
        }
        sum += previous != null && Arrays.equals(page.bound(), previous.toBytes()) ? 0 : 1;
      }
      pages = pagesAfter(tenant, segment, pages.get(pages.size() - 1).bound());
    }
    sum += listed.unindexed() == unindexed ? 0 : 1;
  }

  private List<Page> pagesAfter(String tenant, long segment, byte[] bound) {
    return JdbcStatements.query(
        sql,
        "select bound, postings from %s where tenant = ? and segment = ? and bound > ? and postings is not null order by tenant, segment, bound limit %s"
            .formatted(table + SearchIndex.PAGES, PAGES_PER_READ),
        row -> new Page(row.getBytes(1), row.getBytes(2)),
        tenant,
        segment,
        bound);
  }

  /** Those that are malformed, or of no listed segment. */
  private long strayPages() {
    return JdbcStatements.query(
            sql,
            "select count(*) from %s p where not exists (select 1 from %s s where s.tenant = p.tenant and s.segment = p.segment)"
                    .formatted(table + SearchIndex.PAGES, table + SearchIndex.SEGMENTS)
                + " or coalesce(octet_length(postings), 0) = 0 or octet_length(bound) <> %1$s or mod(octet_length(postings), %1$s) <> 0"
                    .formatted(Posting.BYTES),
            row -> row.getLong(1))
        .get(0);
  }

  private static long hash(String tenant, long one, long other) {
    return SearchTerms.mix(SearchTerms.mix(SearchTerms.mix(tenant.hashCode()) + one) + other);
  }
}
