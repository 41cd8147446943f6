package dev.docket.internal.projection.query;

import dev.docket.identity.Actor;
import dev.docket.internal.projection.engine.AsyncReadModelRunner;
import dev.docket.internal.projection.engine.ReadSnapshot;
import dev.docket.internal.projection.engine.ReadStore;
import dev.docket.internal.projection.history.HistoryReadModel;
import dev.docket.internal.projection.history.ProgramPeriod;
import dev.docket.internal.projection.history.ProgramPeriodFinder;
import dev.docket.internal.projection.query.check.CheckedQuery;
import dev.docket.internal.projection.query.check.OutputColumn;
import dev.docket.internal.projection.query.check.QueryChecker;
import dev.docket.internal.projection.query.check.QuerySchema;
import dev.docket.internal.projection.query.sql.HistoryRowSource;
import dev.docket.internal.projection.query.sql.LoweredQuery;
import dev.docket.internal.projection.query.sql.PageFetcher;
import dev.docket.internal.projection.query.sql.RowSource;
import dev.docket.internal.projection.query.sql.SqlComparisons;
import dev.docket.internal.support.ContextClaims;
import dev.docket.internal.support.QueryRefusals;
import dev.docket.query.AsOf;
import dev.docket.query.QueryLimits;
import dev.docket.query.QueryRecord;
import dev.docket.query.QueryRequest;
import dev.docket.query.RunQuery;
import java.time.Clock;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jooq.DSLContext;
import tools.jackson.databind.node.ObjectNode;

/** Answers queries: checks each, and serves it from the cache or the tables. Thread-safe. */
public final class QueryService {
  public static final long DEFAULT_CACHE_BYTES = 24 << 20;

  private final ReadStore store;
  private final AsyncReadModelRunner asyncModels;
  private final Clock clock;
  private final QueryCache cache;

  /** Look-ups since the start, of pages and of totals, and how many of those are held now. */
  public record CacheStatistics(long hits, long misses, long entries) {}

  /** The position that a query asks about, and the end of the log when it began. */
  private record Span(long asked, long present) {}

  /** Checks requests for one caller, at one instant. */
  private record Check(Actor actor, Instant now) {
    Function<QueryRequest, CheckedQuery> at(ReadSnapshot snapshot) {
      return at(snapshot, Optional.empty());
    }

    /** Checks against the types that fields had in a period. */
    Function<QueryRequest, CheckedQuery> at(ReadSnapshot snapshot, Optional<ProgramPeriod> period) {
      QuerySchema present = QuerySchema.of(snapshot.program());
      QuerySchema schema = period.map(present::in).orElse(present);
      return request -> QueryChecker.check(snapshot.program(), schema, actor, request, now);
    }
  }

  /** With a cache of 0 bytes, every answer comes from the tables. */
  public QueryService(
      ReadStore store, AsyncReadModelRunner asyncModels, Clock clock, long cacheBytes) {
    this.asyncModels = asyncModels;
    this.store = store;
    this.clock = clock;
    cache = new QueryCache(cacheBytes);
  }

  public QueryRecord run(RunQuery message) {
    QueryRequest request = message.request();
    Check check = check(message);
    AsOf asOf = request.asOf();
    return asOf == null
        ? store.read(snapshot -> present(snapshot, request, check.at(snapshot).apply(request)))
        : past(asOf, request, check, pages -> pages.findFirst().orElseThrow());
  }

  /**
   * Gives the reader the request's page and all that follow it, from one snapshot. Each is fetched
   * when it is asked for. The reader runs again if a rebuild takes the tables away.
   */
  public <T> T readAll(RunQuery message, Function<Stream<QueryRecord>, T> reader) {
    QueryRequest request = message.request();
    Check check = check(message);
    AsOf asOf = request.asOf();
    return asOf == null
        ? store.read(
            snapshot ->
                reader.apply(
                    pages(
                        snapshot,
                        RowSource.current(snapshot),
                        snapshot.position(),
                        request,
                        check.at(snapshot))))
        : past(asOf, request, check, reader);
  }

  private Check check(RunQuery message) {
    ContextClaims.check(message.request().context(), message.actor());
    QueryLimits.check(message.request());
    return new Check(message.actor(), clock.instant().truncatedTo(ChronoUnit.MICROS));
  }

  public CacheStatistics cacheStatistics() {
    return cache.statistics();
  }

  private QueryRecord present(ReadSnapshot snapshot, QueryRequest request, CheckedQuery query) {
    RowSource source = RowSource.current(snapshot);
    DSLContext sql = snapshot.sql();
    QueryCache.View cached = cache.view(snapshot, request, query);
    ObjectNode question = request.toJson().without("context");
    PageFetcher.FetchedPage page =
        cached.get(
            PageFetcher.FetchedPage.class,
            question,
            () -> new PageFetcher(sql, source, query).fetch(),
            PageFetcher.FetchedPage::bytes);
    long total =
        isWhole(query, page)
            ? page.rows().size()
            : cached.get(
                Long.class,
                question.without(List.of("select", "sort", "page")),
                () -> count(sql, source, query),
                count -> Long.BYTES);
    return record(snapshot, snapshot.position(), request, query, page, total);
  }

  /** Checks the query first, so that a refused one cannot make the history tables catch up. */
  private <T> T past(
      AsOf asOf, QueryRequest request, Check check, Function<Stream<QueryRecord>, T> reader) {
    QueryRequest bare = QueryRequest.of(request.entity(), request.projection()).at(asOf);
    Span span =
        store.read(
            snapshot -> {
              var unusedAccess = check.at(snapshot).apply(bare);
              long asked = position(snapshot, asOf);
              var unused = check.at(snapshot, period(snapshot, asked)).apply(request);
              return new Span(asked, snapshot.position());
            });
    // Only a projection's where needs the history up to the present, but a deployment may
    // add one before the second check.
    return asyncModels.read(
        HistoryReadModel.MODEL,
        span.present(),
        (snapshot, history) -> {
          Optional<ProgramPeriod> period = period(snapshot, span.asked());
          var source =
              new HistoryRowSource(history, span.asked(), check.at(snapshot).apply(bare), period);
          return reader.apply(
              pages(snapshot, source, span.asked(), request, check.at(snapshot, period)));
        });
  }

  private static Optional<ProgramPeriod> period(ReadSnapshot snapshot, long position) {
    return ProgramPeriodFinder.at(snapshot.log(), snapshot.program(), position);
  }

  private static Stream<QueryRecord> pages(
      ReadSnapshot snapshot,
      RowSource source,
      long position,
      QueryRequest request,
      Function<QueryRequest, CheckedQuery> check) {
    DSLContext sql = snapshot.sql();
    CheckedQuery query = check.apply(request);
    PageFetcher.FetchedPage first = new PageFetcher(sql, source, query).fetch();
    long total = isWhole(query, first) ? first.rows().size() : count(sql, source, query);
    return Stream.iterate(
            first,
            Objects::nonNull,
            last ->
                last.next() == null
                    ? null
                    : new PageFetcher(sql, source, check.apply(request.after(last.next()))).fetch())
        .map(page -> record(snapshot, position, request, query, page, total));
  }

  private static long position(ReadSnapshot snapshot, AsOf asOf) {
    if (asOf instanceof AsOf.Time time) {
      return snapshot.log().positionAt(time.time());
    }
    long position = ((AsOf.Position) asOf).position();
    if (position < 0 || position > snapshot.position()) {
      throw QueryRefusals.invalid(
          "asOf.position is "
              + position
              + ", but the log runs from 0 to "
              + snapshot.position()
              + ".");
    }
    return position;
  }

  private static boolean isWhole(CheckedQuery query, PageFetcher.FetchedPage page) {
    return query.after() == null && page.next() == null;
  }

  private static long count(DSLContext sql, RowSource source, CheckedQuery query) {
    return LoweredQuery.of(
            query, source, new SqlComparisons(sql.family(), query.tenant()), List.of())
        .count(sql);
  }

  private static QueryRecord record(
      ReadSnapshot snapshot,
      long position,
      QueryRequest request,
      CheckedQuery query,
      PageFetcher.FetchedPage page,
      long total) {
    return new QueryRecord(
        request.entity(),
        request.projection(),
        snapshot.program().blueprint().revision(),
        position,
        query.shown().stream().map(OutputColumn::describe).toList(),
        page.rows().stream().map(ObjectNode::deepCopy).toList(),
        total,
        new QueryRecord.Paging(page.next()));
  }
}
