package dev.docket.internal.projection.search;

import static dev.docket.internal.projection.search.SearchIndex.PAGE_POSTINGS;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.docket.internal.blueprint.model.Row;
import dev.docket.internal.projection.engine.ReadModelVersion;
import dev.docket.internal.projection.sql.BulkWrite;
import dev.docket.internal.projection.sql.BulkWrite.ColumnBinding;
import dev.docket.internal.projection.sql.BulkWrite.SqlType;
import dev.docket.internal.projection.table.EntityTable;
import dev.docket.internal.projection.table.StoredText;
import dev.docket.internal.projection.table.TableColumn;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.function.Function;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jooq.DSLContext;
import org.jspecify.annotations.Nullable;

/**
 * Keeps an entity's {@link SearchIndex} in step with its rows. The new instances of one flush make
 * a segment, and segments are merged by size, so a posting is written a few times with its
 * neighbours and never alone. A change to an older instance rewrites the pages of the terms that
 * differ, so a removed term is gone at once.
 */
public final class SearchIndexWriter {
  /** The newest segments are merged once they are this many times as large as their oldest. */
  private static final int MERGE_FACTOR = 10;

  /** Bounds a merge's time and memory. A segment of half this size is not merged again. */
  private static final int FULL_POSTINGS = 400_000;

  private static final int NEW_POSTING_BYTES = 64;
  private static final byte[] NO_POSTINGS = {};
  private static final Posting AFTER_ALL = new Posting(Long.MAX_VALUE, Long.MAX_VALUE);

  private final DSLContext sql;
  private final String table;
  private final List<TableColumn> columns;
  private final BulkWrite<Page> insertPages;
  private final BulkWrite<Page> updatePages;
  private final BulkWrite<Page> deletePages;
  private final BulkWrite<Segment> upsertSegments;
  private final BulkWrite<Segment> deleteSegments;

  /** By the tenant as it is stored. */
  private final Map<String, PostingChanges> changes = new HashMap<>();

  @SuppressWarnings("ArrayRecordComponent") // Pages are never compared.
  private record Page(String tenant, PageKey key, byte[] postings) {}

  public SearchIndexWriter(DSLContext sql, ReadModelVersion version, EntityTable entity) {
    this.sql = sql;
    table = version.name(entity.suffix());
    columns = entity.searchedColumns();
    List<ColumnBinding<Page>> pageKey =
        List.of(
            SqlType.TEXT.column("tenant", Page::tenant),
            SqlType.INTEGER.column("segment", page -> page.key().segment()),
            SqlType.BYTES.column("bound", page -> page.key().posting().toBytes()));
    List<ColumnBinding<Page>> postings = List.of(SqlType.BYTES.column("postings", Page::postings));
    String pages = table + SearchIndex.PAGES;
    insertPages =
        BulkWrite.insert(pages, Stream.concat(pageKey.stream(), postings.stream()).toList());
    updatePages = BulkWrite.update(pages, postings, pageKey);
    deletePages = BulkWrite.delete(pages, pageKey);
    List<ColumnBinding<Segment>> segmentKey =
        List.of(
            SqlType.TEXT.column("tenant", Segment::tenant),
            SqlType.INTEGER.column("segment", Segment::id));
    upsertSegments =
        BulkWrite.upsert(
            table + SearchIndex.SEGMENTS,
            List.of(
                SqlType.INTEGER.column("postings", Segment::postings),
                SqlType.INTEGER.column("unindexed", Segment::unindexed)),
            segmentKey);
    deleteSegments = BulkWrite.delete(table + SearchIndex.SEGMENTS, segmentKey);
  }

  /** About how much of the heap a flush takes for a row. Each changed term may take a page. */
  public long heapBytes(String tenant, @Nullable Row before, Row after) {
    long terms = 0;
    for (TableColumn column : columns) {
      if (before == null || column.differs(before, after)) {
        terms += SearchTerms.estimate(column.valueOf(tenant, after));
        terms += before == null ? 0 : SearchTerms.estimate(column.valueOf(tenant, before));
      }
    }
    return terms * (before == null ? NEW_POSTING_BYTES : PAGE_POSTINGS * Posting.BYTES);
  }

  /** Notes a row that is being written, at most once for each flush. */
  public void note(String tenant, @Nullable Row before, Row after) {
    if (columns.stream().noneMatch(column -> before == null || column.differs(before, after))) {
      return;
    }
    long[] had = before == null ? new long[0] : termsOf(tenant, before);
    long[] has = termsOf(tenant, after);
    if (!Arrays.equals(had, has)) {
      PostingChanges own =
          changes.computeIfAbsent(
              StoredText.encode(tenant, sql.family()), key -> new PostingChanges());
      difference(has, had, after).forEach(own.added()::add);
      difference(had, has, after).forEach(own.removed()::add);
    }
  }

  /** In order, and each once. */
  private long[] termsOf(String tenant, Row row) {
    LongStream.Builder terms = LongStream.builder();
    columns.forEach(column -> SearchTerms.of(column.name(), column.valueOf(tenant, row), terms));
    return terms.build().sorted().distinct().toArray();
  }

  private static Stream<Posting> difference(long[] terms, long[] without, Row row) {
    return Arrays.stream(terms)
        .filter(term -> Arrays.binarySearch(without, term) < 0)
        .mapToObj(term -> new Posting(term, row.creationPosition()));
  }

  /** Reads all that it needs before it writes. */
  public void flush() {
    var flush = new Flush();
    changes.forEach(flush::add);
    changes.clear();
    flush.write();
  }

  /** The rows that one flush changes. */
  private final class Flush {
    private final List<Page> inserted = new ArrayList<>();
    private final List<Page> updated = new ArrayList<>();
    private final List<Page> deleted = new ArrayList<>();
    private final List<Segment> counted = new ArrayList<>();
    private final List<Segment> merged = new ArrayList<>();

    /** Once this is a full segment's, other tenants' merges wait for a later flush. */
    private long mergedPostings;

    void add(String tenant, PostingChanges all) {
      var index = new SearchIndex(sql, table, tenant);
      NavigableMap<Long, Segment> segments = index.segments();
      long end = segments.isEmpty() ? -1 : segments.lastKey();
      long fresh = all.added().stream().filter(posting -> posting.born() > end).count();
      // Instances after the end are new. Those after the boundary go to one new segment.
      long boundary =
          fresh == 0 || mergedPostings >= FULL_POSTINGS ? end : lastToStay(segments, fresh);
      PostingChanges older = all.only(posting -> posting.born() <= boundary);
      if (older.all().findAny().isPresent()) {
        changePages(tenant, index, segments, older);
      }
      if (fresh > 0) {
        Collection<Segment> absorbed = segments.tailMap(boundary, false).values();
        merged.addAll(absorbed);
        mergedPostings += absorbed.stream().mapToLong(Segment::postings).sum();
        addSegment(
            tenant,
            absorbed.isEmpty() ? Map.of() : index.pagesAfter(boundary),
            all.only(posting -> posting.born() > boundary));
      }
    }

    /** Makes one segment of the new instances and the pages of the segments that it absorbs. */
    private void addSegment(String tenant, Map<PageKey, byte[]> absorbed, PostingChanges own) {
      List<Posting> postings = new ArrayList<>();
      absorbed.forEach(
          (key, page) -> {
            postings.addAll(Posting.decode(page));
            deleted.add(new Page(tenant, key, NO_POSTINGS));
          });
      own.applyTo(postings);
      long id = own.added().stream().mapToLong(Posting::born).max().orElseThrow();
      counted.add(new Segment(tenant, id, 0, 0).counting(postings, 1));
      inserted.addAll(paginate(tenant, id, postings));
    }

    private void changePages(
        String tenant,
        SearchIndex index,
        NavigableMap<Long, Segment> segments,
        PostingChanges own) {
      Function<Posting, PageKey> placeOf =
          posting -> new PageKey(requireNonNull(segments.ceilingKey(posting.born())), posting);
      NavigableMap<PageKey, byte[]> pages = index.pagesAt(own.all().map(placeOf).toList());
      Function<Posting, PageKey> pageOf =
          posting -> {
            PageKey place = placeOf.apply(posting);
            PageKey page = pages.ceilingKey(place);
            return page != null && page.segment() == place.segment()
                ? page
                : new PageKey(place.segment(), AFTER_ALL);
          };
      Map<Long, Segment> changed = new HashMap<>();
      own.groupedBy(pageOf)
          .forEach(
              (key, some) -> {
                Segment before = changed.getOrDefault(key.segment(), segments.get(key.segment()));
                changed.put(
                    key.segment(),
                    requireNonNull(before).counting(some.added(), 1).counting(some.removed(), -1));
                changePage(new Page(tenant, key, pages.getOrDefault(key, NO_POSTINGS)), some);
              });
      counted.addAll(changed.values());
    }

    private void changePage(Page old, PostingChanges own) {
      List<Posting> postings = Posting.decode(old.postings());
      boolean obsolete = !postings.isEmpty();
      own.applyTo(postings);
      for (Page page : paginate(old.tenant(), old.key().segment(), postings)) {
        boolean replaces = page.key().equals(old.key());
        (replaces ? updated : inserted).add(page);
        obsolete &= !replaces;
      }
      if (obsolete) {
        deleted.add(old);
      }
    }

    void write() {
      deletePages.write(sql, deleted);
      updatePages.write(sql, updated);
      insertPages.write(sql, inserted);
      deleteSegments.write(sql, merged);
      upsertSegments.write(sql, counted);
    }
  }

  /** The id of the last segment that is not merged with so many new postings, or -1. */
  private static long lastToStay(NavigableMap<Long, Segment> segments, long fresh) {
    long staying = segments.isEmpty() ? -1 : segments.lastKey();
    long total = fresh;
    for (Segment segment : segments.descendingMap().values()) {
      if (total >= FULL_POSTINGS || segment.postings() >= FULL_POSTINGS / 2) {
        break;
      }
      total += segment.postings();
      if (total >= Math.min(FULL_POSTINGS, MERGE_FACTOR * segment.postings())) {
        staying = requireNonNullElse(segments.lowerKey(segment.id()), -1L);
      }
    }
    return staying;
  }

  /** As few pages as will hold the postings, of even sizes. */
  private static List<Page> paginate(String tenant, long segment, List<Posting> postings) {
    List<Page> pages = new ArrayList<>();
    int start = 0;
    for (int left = (postings.size() + PAGE_POSTINGS - 1) / PAGE_POSTINGS; left > 0; left--) {
      int end = start + (postings.size() - start) / left;
      var key = new PageKey(segment, postings.get(end - 1));
      pages.add(new Page(tenant, key, Posting.encode(postings.subList(start, end))));
      start = end;
    }
    return pages;
  }
}
