package dev.docket.internal.projection.search;

import dev.docket.internal.projection.engine.ReadModelVersion;
import dev.docket.internal.projection.sql.JdbcStatements;
import dev.docket.internal.projection.table.ColumnType;
import dev.docket.internal.projection.table.EntityTable;
import dev.docket.internal.projection.table.StoredText;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jooq.DSLContext;
import org.jooq.SQLDialect;

/**
 * One tenant's search index of an entity. One table lists its {@link Segment}s, and another has
 * their postings in order, a page of them to a row.
 */
public final class SearchIndex {
  static final String SEGMENTS = "_segments";
  static final String PAGES = "_terms";

  /** With more, PostgreSQL would compress a page or move it out of its row. */
  static final int PAGE_POSTINGS = 96;

  private static final SearchTerms.Range UNINDEXED =
      new SearchTerms.Range(SearchTerms.UNINDEXED, SearchTerms.UNINDEXED);

  private final DSLContext sql;
  private final String table;
  private final String tenant;

  private record SegmentRange(long segment, SearchTerms.Range terms) {
    PageKey first() {
      return new PageKey(segment, new Posting(terms.first(), 0));
    }

    PageKey last() {
      return new PageKey(segment, new Posting(terms.last(), Long.MAX_VALUE));
    }
  }

  public static SearchIndex of(
      DSLContext sql, ReadModelVersion version, EntityTable table, String tenant) {
    return new SearchIndex(
        sql, version.name(table.suffix()), StoredText.encode(tenant, sql.family()));
  }

  /** Takes the name of the entity's table, and the tenant as it is stored. */
  SearchIndex(DSLContext sql, String table, String tenant) {
    this.sql = sql;
    this.table = table;
    this.tenant = tenant;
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
    NavigableMap<PageKey, byte[]> pages = new TreeMap<>();
    List<SegmentRange> sought = readFirstPages(ranges, pages);
    List<SegmentRange> longer =
        sought.stream()
            .filter(range -> !pages.subMap(range.first(), range.last()).isEmpty())
            .toList();
    if (!longer.isEmpty()) {
      int maxPages = longer.size() + 2 * limit * ranges.size() / PAGE_POSTINGS;
      NavigableMap<PageKey, byte[]> within = pagesWithin(longer, maxPages + 1);
      if (within.size() > maxPages) {
        return Optional.empty();
      }
      pages.putAll(within);
      pages.putAll(pagesAt(longer.stream().map(SegmentRange::last).toList()));
    }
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
    NavigableMap<Long, Segment> segments = new TreeMap<>();
    JdbcStatements.query(
            sql,
            "select segment, postings, unindexed from " + table + SEGMENTS + " where tenant = ?",
            row -> new Segment(tenant, row.getLong(1), row.getLong(2), row.getLong(3)),
            tenant)
        .forEach(segment -> segments.put(segment.id(), segment));
    return segments;
  }

  /** Returns each range in each segment, and adds the page in which it would start. */
  private List<SegmentRange> readFirstPages(
      List<SearchTerms.Range> wanted, NavigableMap<PageKey, byte[]> pages) {
    List<SearchTerms.Range> ranges = Stream.concat(Stream.of(UNINDEXED), wanted.stream()).toList();
    return JdbcStatements.query(
        sql,
        "select s.segment, %s, u.n from %s s, unnest(cast(? as bytea array)) with ordinality u (place, n)"
                .formatted(pageAt("s.segment"), table + SEGMENTS)
            + " where s.tenant = ? and (u.n > 1 or s.unindexed > 0)",
        row -> {
          addPage(row, pages);
          return new SegmentRange(row.getLong(1), ranges.get(row.getInt(3) - 1));
        },
        tenant,
        bounds(ranges.stream().map(range -> new SegmentRange(0, range).first())),
        tenant);
  }

  /** The first page of its segment at or after each place. A posting there belongs in that page. */
  NavigableMap<PageKey, byte[]> pagesAt(List<PageKey> places) {
    return pages(
        "select distinct u.segment, "
            + pageAt("u.segment")
            + " from unnest(cast(? as bigint array), cast(? as bytea array)) u (segment, place)",
        tenant,
        places.stream().map(PageKey::segment).toArray(Long[]::new),
        bounds(places.stream()));
  }

  private String pageAt(String segment) {
    return "(select p.postings from %s p where p.tenant = ? and p.segment = %s and p.bound >= u.place order by p.tenant, p.segment, p.bound limit 1)"
        .formatted(table + PAGES, segment);
  }

  /** The pages that end within the ranges. */
  private NavigableMap<PageKey, byte[]> pagesWithin(List<SegmentRange> ranges, int limit) {
    return pages(
        "select p.segment, p.postings from unnest(cast(? as bigint array), cast(? as bytea array),"
            + " cast(? as bytea array)) u (segment, low, high)"
            + lookUp(table + PAGES, "p.segment = u.segment and p.bound between u.low and u.high")
            + " limit ?",
        ranges.stream().map(SegmentRange::segment).toArray(Long[]::new),
        bounds(ranges.stream().map(SegmentRange::first)),
        bounds(ranges.stream().map(SegmentRange::last)),
        tenant,
        limit);
  }

  /** All pages of the segments after one. */
  NavigableMap<PageKey, byte[]> pagesAfter(long segment) {
    return pages(
        "select segment, postings from " + table + PAGES + " where tenant = ? and segment > ?",
        tenant,
        segment);
  }

  private NavigableMap<PageKey, byte[]> pages(String query, Object... parameters) {
    NavigableMap<PageKey, byte[]> pages = new TreeMap<>();
    JdbcStatements.query(sql, query, row -> addPage(row, pages), parameters);
    return pages;
  }

  /** False if the row has a segment and no page. */
  private static boolean addPage(ResultSet row, Map<PageKey, byte[]> pages) throws SQLException {
    byte[] page = row.getBytes(2);
    if (page != null) {
      pages.put(new PageKey(row.getLong(1), Posting.lastOf(page)), page);
    }
    return page != null;
  }

  private static byte[][] bounds(Stream<PageKey> places) {
    return places.map(place -> place.posting().toBytes()).toArray(byte[][]::new);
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
