package dev.docket.internal.projection.search;

import static java.util.Objects.requireNonNull;

import dev.docket.internal.projection.engine.ReadModelVersion;
import dev.docket.internal.projection.sql.JdbcStatements;
import dev.docket.internal.projection.table.ColumnType;
import dev.docket.internal.projection.table.EntityTable;
import dev.docket.internal.projection.table.StoredText;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jooq.DSLContext;
import org.jooq.SQLDialect;

/**
 * One tenant's search index of an entity, as it was when this was made. One table lists its {@link
 * Segment}s, and another has their postings in order, a page of them to a row.
 */
public final class SearchIndex {
  static final String SEGMENTS = "_segments";
  static final String PAGES = "_terms";

  /** With more, PostgreSQL would compress a page or move it out of its row. */
  static final int PAGE_POSTINGS = 96;

  private final DSLContext sql;
  private final String table;
  private final String tenant;
  private final NavigableMap<Long, Segment> segments = new TreeMap<>();

  private record SegmentRange(long segment, SearchTerms.Range terms) {
    PageKey first() {
      return new PageKey(segment, new Posting(terms.first(), 0));
    }

    PageKey last() {
      return new PageKey(segment, new Posting(terms.last(), Long.MAX_VALUE));
    }
  }

  public static SearchIndex read(
      DSLContext sql, ReadModelVersion version, EntityTable table, String tenant) {
    return new SearchIndex(
        sql, version.name(table.suffix()), StoredText.encode(tenant, sql.family()));
  }

  /** Takes the name of the entity's table, and the tenant as it is stored. */
  SearchIndex(DSLContext sql, String table, String tenant) {
    this.sql = sql;
    this.table = table;
    this.tenant = tenant;
    JdbcStatements.query(
            sql,
            "select segment, postings, unindexed from " + table + SEGMENTS + " where tenant = ?",
            row -> new Segment(tenant, row.getLong(1), row.getLong(2), row.getLong(3)),
            tenant)
        .forEach(segment -> segments.put(segment.id(), segment));
  }

  /** The statement that creates each table, by the table's name. */
  public static Map<String, String> tableDefinitions(
      EntityTable table, ReadModelVersion version, SQLDialect dialect) {
    String name = version.name(table.suffix());
    String start = "create table %s (tenant " + ColumnType.TEXT.declaration(0, dialect);
    return Map.of(
        name + SEGMENTS,
        start.formatted(name + SEGMENTS)
            + ", segment bigint, postings bigint, unindexed bigint, primary key (tenant, segment))",
        name + PAGES,
        start.formatted(name + PAGES)
            + ", segment bigint, bound bytea, postings bytea, primary key (tenant, segment, bound))");
  }

  /**
   * The ids of the instances with a term in any of the ranges, or a value that is too long to
   * index. Empty if there are more than about the limit.
   */
  public Optional<List<String>> find(List<SearchTerms.Range> ranges, int limit) {
    List<SegmentRange> sought = new ArrayList<>();
    for (Segment segment : segments.values()) {
      ranges.forEach(range -> sought.add(new SegmentRange(segment.id(), range)));
      if (segment.unindexed() > 0) {
        var unindexed = new SearchTerms.Range(SearchTerms.UNINDEXED, SearchTerms.UNINDEXED);
        sought.add(new SegmentRange(segment.id(), unindexed));
      }
    }
    NavigableMap<PageKey, byte[]> pages =
        pagesAt(sought.stream().map(SegmentRange::first).toList());
    List<SegmentRange> longer =
        sought.stream()
            .filter(range -> !pages.subMap(range.first(), range.last()).isEmpty())
            .toList();
    int maxPages = longer.size() + 2 * limit * ranges.size() / PAGE_POSTINGS;
    List<byte[]> within = pagesWithin(longer, maxPages + 1);
    if (within.size() > maxPages) {
      return Optional.empty();
    }
    pages.putAll(byKey(within));
    pages.putAll(pagesAt(longer.stream().map(SegmentRange::last).toList()));
    Set<Long> born = new HashSet<>();
    sought.forEach(range -> collect(pages, range, born));
    return born.size() > limit ? Optional.empty() : Optional.of(idsOf(born));
  }

  private static void collect(
      NavigableMap<PageKey, byte[]> pages, SegmentRange range, Set<Long> born) {
    for (var page : pages.tailMap(range.first()).entrySet()) {
      if (page.getKey().segment() != range.segment()) {
        return;
      }
      for (Posting posting : Posting.decode(page.getValue())) {
        if (posting.term() > range.terms().last()) {
          return;
        }
        if (posting.term() >= range.terms().first()) {
          born.add(posting.born());
        }
      }
    }
  }

  /** By their ids. */
  NavigableMap<Long, Segment> segments() {
    return segments;
  }

  /** A segment must cover the posting's instance. */
  PageKey placeOf(Posting posting) {
    return new PageKey(requireNonNull(segments.ceilingKey(posting.born())), posting);
  }

  /** The first page of its segment at or after each place. A posting there belongs in that page. */
  NavigableMap<PageKey, byte[]> pagesAt(List<PageKey> places) {
    if (places.isEmpty()) {
      return new TreeMap<>();
    }
    return byKey(
        JdbcStatements.query(
                sql,
                "select distinct (select postings from "
                    + table
                    + PAGES
                    + " p where p.tenant = ? and p.segment = u.segment and p.bound >= u.place"
                    + " order by p.tenant, p.segment, p.bound limit 1)"
                    + " from unnest(cast(? as bigint array), cast(? as bytea array)) u (segment, place)",
                row -> Optional.ofNullable(row.getBytes(1)),
                tenant,
                places.stream().map(PageKey::segment).toArray(Long[]::new),
                places.stream().map(place -> place.posting().toBytes()).toArray(byte[][]::new))
            .stream()
            .flatMap(Optional::stream)
            .toList());
  }

  private List<byte[]> pagesWithin(List<SegmentRange> ranges, int limit) {
    if (ranges.isEmpty()) {
      return List.of();
    }
    return JdbcStatements.query(
        sql,
        "select p.postings from unnest(cast(? as bigint array), cast(? as bytea array),"
            + " cast(? as bytea array)) u (segment, low, high)"
            + lookUp(table + PAGES, "p.segment = u.segment and p.bound between u.low and u.high")
            + " limit ?",
        row -> row.getBytes(1),
        ranges.stream().map(SegmentRange::segment).toArray(Long[]::new),
        ranges.stream().map(range -> range.first().posting().toBytes()).toArray(byte[][]::new),
        ranges.stream().map(range -> range.last().posting().toBytes()).toArray(byte[][]::new),
        tenant,
        limit);
  }

  /** All pages of the segments after one. */
  NavigableMap<PageKey, byte[]> pagesAfter(long segment) {
    return byKey(
        JdbcStatements.query(
            sql,
            "select postings from " + table + PAGES + " where tenant = ? and segment > ?",
            row -> row.getBytes(1),
            tenant,
            segment));
  }

  private NavigableMap<PageKey, byte[]> byKey(Collection<byte[]> pages) {
    NavigableMap<PageKey, byte[]> byKey = new TreeMap<>();
    for (byte[] page : pages) {
      byKey.put(placeOf(Posting.lastOf(page)), page);
    }
    return byKey;
  }

  private List<String> idsOf(Set<Long> born) {
    if (born.isEmpty()) {
      return List.of();
    }
    return JdbcStatements.query(
        sql,
        "select p.id from unnest(cast(? as bigint array)) u (born)"
            + lookUp(table, "p.born = u.born"),
        row -> StoredText.decode(row.getString(1), sql.family()),
        born.toArray(Long[]::new),
        tenant);
  }

  /** Joins a tenant's rows as {@code p}, in a form that leaves no plan but an index's look-ups. */
  private String lookUp(String joined, String condition) {
    return sql.family() == SQLDialect.H2
        ? " left join %s p on p.tenant = ? and %s where p.tenant is not null"
            .formatted(joined, condition)
        : ", lateral (select * from %s p where p.tenant = ? and %s offset 0) p"
            .formatted(joined, condition);
  }
}
