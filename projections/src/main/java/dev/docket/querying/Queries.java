package dev.docket.querying;

import dev.docket.identity.RequestContext;
import dev.docket.query.InvalidQuery;
import dev.docket.query.QueryLimits;
import dev.docket.query.QueryRecord;
import dev.docket.query.QueryRequest;
import dev.docket.query.RunQuery;
import dev.docket.readmodel.Snapshot;
import dev.docket.readmodel.Store;
import java.time.Clock;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.jooq.DSLContext;
import tools.jackson.databind.node.ObjectNode;

/** Answers queries. Safe to share between threads. */
public final class Queries {
  public static final long DEFAULT_CACHE_BYTES = 24 << 20;

  private final Store store;
  private final Clock clock;
  private final QueryCache cache;

  /** Look-ups since the start, of pages and of totals, and how many of those are held now. */
  public record CacheStatistics(long hits, long misses, long entries) {}

  /** With a cache of 0 bytes, every answer comes from the tables. */
  public Queries(Store store, Clock clock, long cacheBytes) {
    this.store = store;
    this.clock = clock;
    cache = new QueryCache(cacheBytes);
  }

  public QueryRecord run(RunQuery message) {
    QueryRequest request = message.request();
    RequestContext.check(request.context(), message.actor());
    QueryLimits.check(request);
    Instant now = clock.instant().truncatedTo(ChronoUnit.MICROS);
    return store.read(
        snapshot ->
            answer(
                snapshot,
                request,
                QueryChecker.check(snapshot.program(), message.actor(), request, now)));
  }

  public CacheStatistics cacheStatistics() {
    return cache.statistics();
  }

  private QueryRecord answer(Snapshot snapshot, QueryRequest request, CheckedQuery query) {
    RowSource source = source(snapshot, request);
    DSLContext sql = snapshot.sql();
    QueryCache.View cached = cache.view(snapshot, request, query);
    ObjectNode question = request.toJson().without("context");
    Pager.Fetched page =
        cached.get(
            Pager.Fetched.class,
            question,
            () -> new Pager(sql, source, query).fetch(),
            Pager.Fetched::bytes);
    long total =
        query.after() == null && page.next() == null
            ? page.rows().size()
            : cached.get(
                Long.class,
                question.without(List.of("select", "sort", "page")),
                () ->
                    Lowered.of(
                            query, source, new Comparisons(sql.family(), query.tenant()), List.of())
                        .count(sql),
                count -> Long.BYTES);
    return new QueryRecord(
        request.entity(),
        request.projection(),
        snapshot.program().blueprint().revision(),
        snapshot.position(),
        query.shown().stream().map(Output::describe).toList(),
        page.rows().stream().map(ObjectNode::deepCopy).toList(),
        total,
        new QueryRecord.Paging(page.next()));
  }

  private static RowSource source(Snapshot snapshot, QueryRequest request) {
    if (request.asOf() != null) {
      throw InvalidQuery.because("asOf is not supported: queries read the present.");
    }
    return RowSource.current(snapshot);
  }
}
