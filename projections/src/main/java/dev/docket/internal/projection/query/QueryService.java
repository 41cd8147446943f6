package dev.docket.internal.projection.query;

import dev.docket.error.ErrorCode;
import dev.docket.error.Problem;
import dev.docket.error.RefusedException;
import dev.docket.identity.Actor;
import dev.docket.internal.json.Json;
import dev.docket.internal.log.LogEntry;
import dev.docket.internal.projection.engine.AsyncReadModelRunner;
import dev.docket.internal.projection.engine.ReadModelVersion;
import dev.docket.internal.projection.engine.ReadSnapshot;
import dev.docket.internal.projection.engine.ReadStore;
import dev.docket.internal.projection.engine.UpgradeWait;
import dev.docket.internal.projection.history.HistoryReadModel;
import dev.docket.internal.projection.history.ProgramPeriod;
import dev.docket.internal.projection.history.ProgramPeriodFinder;
import dev.docket.internal.projection.instance.InstanceReadModel;
import dev.docket.internal.projection.query.check.AuthorizedProjection;
import dev.docket.internal.projection.query.check.CheckedQuery;
import dev.docket.internal.projection.query.check.QueryChecker;
import dev.docket.internal.projection.query.check.QuerySchema;
import dev.docket.internal.projection.query.sql.Format1RowSource;
import dev.docket.internal.projection.query.sql.HistoryRowSource;
import dev.docket.internal.projection.query.sql.RowSource;
import dev.docket.internal.request.ContextClaims;
import dev.docket.internal.request.QueryRefusals;
import dev.docket.query.AsOf;
import dev.docket.query.QueryField;
import dev.docket.query.QueryLimits;
import dev.docket.query.QueryRecord;
import dev.docket.query.QueryRequest;
import dev.docket.query.RunQuery;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;

/** Answers queries: checks each, and serves it from the cache or the tables. Thread-safe. */
public final class QueryService {
  public static final long DEFAULT_CACHE_BYTES = 24 << 20;

  private static final Duration SLOW = Duration.ofMillis(250);

  /** A query of fewer rows is not slow for want of an index. */
  private static final long MANY_ROWS = 1_000;

  private final ReadStore store;
  private final AsyncReadModelRunner asyncModels;
  private final Clock clock;
  private final QueryCache cache;
  private final UpgradeWait upgrade;
  private final QueryAdvisor advisor = new QueryAdvisor();

  /** Look-ups since the start, of pages and of totals, and how many of those are held now. */
  public record CacheStatistics(long hits, long misses, long entries) {}

  /** An answer, and the query that says what it was read from. */
  record SourcedAnswer(QueryRecord answer, CheckedQuery query) {}

  /** The position that a query asks about, and the end of the log when it began. */
  private record Span(long asked, long present) {}

  /** One caller's request at one instant. It is checked again for each snapshot that it meets. */
  private record Call(Actor actor, QueryRequest request, Instant now) {
    QueryExecution inPresent(ReadSnapshot snapshot, RowSource source) {
      return new QueryExecution(
          snapshot, snapshot.position(), source, check(snapshot, Optional.empty()));
    }

    QueryExecution inPast(ReadSnapshot whole, ReadModelVersion history, long position) {
      ReadSnapshot snapshot = whole.of(actor.tenant());
      Optional<ProgramPeriod> period = ProgramPeriodFinder.at(snapshot, position);
      var source =
          new HistoryRowSource(
              history,
              position,
              QuerySchema.of(snapshot.program()),
              period,
              snapshot.sql().family());
      return new QueryExecution(snapshot, position, source, check(snapshot, period));
    }

    CheckedQuery check(ReadSnapshot snapshot, Optional<ProgramPeriod> period) {
      return QueryChecker.check(authorize(snapshot, period), request, () -> shownAt(snapshot));
    }

    private Instant shownAt(ReadSnapshot snapshot) {
      if (request.asOf() instanceof AsOf.Position past) {
        return snapshot.log().lastUpTo(past.position()).map(LogEntry::time).orElse(now);
      }
      return request.asOf() instanceof AsOf.Time past ? past.time() : now;
    }

    /** In a period, fields have the types that they had then. */
    AuthorizedProjection authorize(ReadSnapshot snapshot, Optional<ProgramPeriod> period) {
      QuerySchema present = QuerySchema.of(snapshot.program());
      QuerySchema schema = period.map(present::in).orElse(present);
      return AuthorizedProjection.of(snapshot.program().blueprint(), schema, actor, request, now);
    }
  }

  /** With a cache of 0 bytes, every answer comes from the tables. */
  public QueryService(
      ReadStore store, AsyncReadModelRunner asyncModels, Clock clock, long cacheBytes) {
    this.asyncModels = asyncModels;
    this.store = store;
    this.clock = clock;
    cache = new QueryCache(cacheBytes);
    upgrade = new UpgradeWait(store);
  }

  public QueryRecord run(RunQuery message) {
    return runWithSources(message).answer();
  }

  SourcedAnswer runWithSources(RunQuery message) {
    return execute(
        message,
        execution ->
            new SourcedAnswer(
                message.request().asOf() == null
                    ? pageWithAdvice(execution)
                    : execution.readPages(pages -> pages.findFirst().orElseThrow()),
                execution.query()));
  }

  /** The fields that the query's answer would have. It reads no rows. */
  public List<QueryField> describe(RunQuery message) {
    return execute(message, execution -> execution.query().describe());
  }

  /** The present end of the log. */
  ChangeMark changeMark() {
    return store.read(cache::mark);
  }

  /**
   * Gives the reader the request's page and all that follow it, from one snapshot. Each is fetched
   * when it is asked for. The reader runs again if a rebuild takes the tables away.
   */
  public <T> T readAll(RunQuery message, Function<Stream<QueryRecord>, T> reader) {
    return execute(message, execution -> execution.readPages(reader));
  }

  public CacheStatistics cacheStatistics() {
    return cache.statistics();
  }

  private QueryRecord pageWithAdvice(QueryExecution execution) {
    Instant due = clock.instant().plus(SLOW);
    QueryRecord answer = execution.page(cache);
    CheckedQuery query = execution.query();
    return clock.instant().isAfter(due)
            && execution.source().liveRows(query.projection()).orElse(0L) >= MANY_ROWS
        ? advisor
            .advise(query, answer.total() > query.limit())
            .map(answer::withAdvice)
            .orElse(answer)
        : answer;
  }

  private <T> T execute(RunQuery message, Function<QueryExecution, T> reader) {
    QueryRequest request = message.request();
    ContextClaims.check(Json.treeOrNull(request.context()), message.actor());
    QueryLimits.check(request);
    var call = new Call(message.actor(), request, clock.instant().truncatedTo(ChronoUnit.MICROS));
    AsOf asOf = request.asOf();
    return asOf == null ? executeInPresent(call, reader) : executeInPast(call, asOf, reader);
  }

  private <T> T executeInPresent(Call call, Function<QueryExecution, T> reader) {
    try {
      while (true) {
        Optional<T> answer = store.read(snapshot -> readPresent(snapshot, call, reader));
        if (answer.isPresent()) {
          return answer.get();
        }
        upgrade.await(UpgradeWait.REQUEST_TIMEOUT);
      }
    } catch (RefusedException refused) {
      Problem problem = refused.problem();
      if (!problem.is(ErrorCode.BUDGET_EXCEEDED)) {
        throw refused;
      }
      throw advisor
          .advise(store.read(snapshot -> call.check(snapshot, Optional.empty())), true)
          .map(
              advice -> new RefusedException(problem.withMessage(problem.message() + " " + advice)))
          .orElse(refused);
    }
  }

  /** Empty if format 1's tables are in force and cannot answer. */
  private static <T> Optional<T> readPresent(
      ReadSnapshot snapshot, Call call, Function<QueryExecution, T> reader) {
    BiFunction<ReadSnapshot, RowSource, T> read =
        (view, source) -> reader.apply(call.inPresent(view, source));
    return snapshot.catalog().isFormat1(InstanceReadModel.MODEL)
        ? Format1RowSource.read(snapshot, call.actor().tenant(), read)
        : Optional.of(read.apply(snapshot, RowSource.current(snapshot)));
  }

  /** Checks the query first, so that a refused one cannot make the history tables catch up. */
  private <T> T executeInPast(Call call, AsOf asOf, Function<QueryExecution, T> reader) {
    Span span =
        store.read(
            whole -> {
              ReadSnapshot snapshot = whole.of(call.actor().tenant());
              var unusedAccess = call.authorize(snapshot, Optional.empty());
              long asked = position(snapshot, asOf);
              var unusedQuery = call.check(snapshot, ProgramPeriodFinder.at(snapshot, asked));
              return new Span(asked, snapshot.position());
            });
    // Only a projection's where needs the history up to the present, but a deployment may add one
    // before the second check.
    return asyncModels.read(
        HistoryReadModel.MODEL,
        span.present(),
        (snapshot, history) -> {
          QueryExecution past = call.inPast(snapshot, history, span.asked());
          return store.streamingDerivedTables(snapshot, () -> reader.apply(past));
        });
  }

  private static long position(ReadSnapshot snapshot, AsOf asOf) {
    if (asOf instanceof AsOf.Time time) {
      return snapshot.log().positionAt(time.time());
    }
    long position = ((AsOf.Position) asOf).position();
    if (position < 0 || position > snapshot.position()) {
      throw QueryRefusals.invalid(
          "asOf.position is %s, but the log runs from 0 to %s."
              .formatted(position, snapshot.position()));
    }
    return position;
  }
}
