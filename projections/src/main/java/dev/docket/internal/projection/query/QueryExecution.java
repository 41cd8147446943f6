package dev.docket.internal.projection.query;

import static java.util.Objects.requireNonNullElse;

import dev.docket.internal.projection.engine.ReadSnapshot;
import dev.docket.internal.projection.query.check.CheckedQuery;
import dev.docket.internal.projection.query.sql.PageFetcher;
import dev.docket.internal.projection.query.sql.RowSource;
import dev.docket.internal.projection.query.sql.SqlQuery;
import dev.docket.internal.projection.query.sql.SqlQuery.FetchedPage;
import dev.docket.query.QueryRecord;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * One query on one snapshot. It assembles answers from the query's pages and its total.
 *
 * @param position the position that the rows are true of, which is the snapshot's unless the query
 *     asks about the past
 */
record QueryExecution(ReadSnapshot snapshot, long position, RowSource source, CheckedQuery query) {
  /** The requested page, by way of the cache. Only for the snapshot's own position. */
  QueryRecord page(QueryCache cache) {
    QueryCache.View cached = cache.view(snapshot, query);
    FetchedPage page = cached.page(statement()::fetchPage);
    return answer(page, isOnlyPage(page) ? page.rows().size() : cached.total(() -> total(page)));
  }

  /**
   * Gives the reader the requested page and all that follow it. Each later one is fetched when it
   * is asked for.
   */
  <T> T readPages(Function<Stream<QueryRecord>, T> reader) {
    try (var pages = new PageFetcher(statement())) {
      FetchedPage first = pages.first();
      long total = isOnlyPage(first) ? first.rows().size() : total(first);
      return reader.apply(
          Stream.iterate(first, Objects::nonNull, pages::after).map(page -> answer(page, total)));
    }
  }

  private SqlQuery statement() {
    return new SqlQuery(snapshot.sql(), source, query);
  }

  private long total(FetchedPage page) {
    return page.total() == null ? statement().count() : page.total();
  }

  private boolean isOnlyPage(FetchedPage page) {
    return query.after() == null && page.next() == null;
  }

  private QueryRecord answer(FetchedPage page, long total) {
    return new QueryRecord(
        query.request().entity(),
        query.request().projection(),
        snapshot.program().blueprint().revision(),
        position,
        query.describe(),
        page.rows(),
        Math.min(total, requireNonNullElse(query.request().page().countUpTo(), total)),
        new QueryRecord.Paging(page.next()),
        null);
  }
}
