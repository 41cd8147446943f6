package dev.docket.internal.projection.query;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.docket.internal.json.CanonicalJson;
import dev.docket.internal.projection.engine.ReadSnapshot;
import dev.docket.internal.projection.query.check.CheckedQuery;
import dev.docket.internal.projection.query.sql.SqlQuery.FetchedPage;
import dev.docket.query.QueryRequest;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** Caches pages and totals, each until an event changes something that its projections read. */
final class QueryCache {
  private static final int ENTRY_BYTES = 512;

  private final Cache<Key, Entry> entries;
  private final LongAdder hits = new LongAdder();
  private final LongAdder misses = new LongAdder();
  private @Nullable ProjectionChangeTracker changes;
  private long timeline;

  /**
   * All that an answer depends on, apart from the rows.
   *
   * @param tracker compared by identity, so that no entry outlives a deployment or a rewind
   * @param request a digest of the parts of the request that matter
   * @param visibility what each {@code where} read of the caller and the clock
   */
  private record Key(
      ProjectionChangeTracker tracker,
      String tenant,
      Class<?> type,
      String request,
      List<List<Object>> visibility,
      Optional<LocalDate> agedOn) {}

  private record Entry(ChangeMark mark, Object answer, long bytes) {}

  QueryCache(long maxBytes) {
    entries =
        Caffeine.newBuilder()
            .maximumWeight(maxBytes)
            .<Key, Entry>weigher(
                (key, value) ->
                    Math.toIntExact(
                        ENTRY_BYTES + 2L * key.visibility().toString().length() + value.bytes()))
            .executor(Runnable::run)
            .build();
  }

  /** The cache as one query on one snapshot may use it. */
  View view(ReadSnapshot snapshot, CheckedQuery query) {
    return new View(snapshot, query);
  }

  ChangeMark mark(ReadSnapshot snapshot) {
    ProjectionChangeTracker tracker = changesFor(snapshot);
    tracker.catchUp(snapshot);
    return new ChangeMark(tracker, snapshot.position());
  }

  QueryService.CacheStatistics statistics() {
    return new QueryService.CacheStatistics(hits.sum(), misses.sum(), entries.estimatedSize());
  }

  private synchronized ProjectionChangeTracker changesFor(ReadSnapshot snapshot) {
    if (changes == null
        || changes.epoch() != snapshot.catalog().epoch()
        || timeline != snapshot.timeline()) {
      changes = new ProjectionChangeTracker(snapshot);
      timeline = snapshot.timeline();
      entries.invalidateAll();
    }
    return changes;
  }

  /**
   * The cached answers to one query that hold at one position. The log is read only to check an
   * answer that was found, since under writes that costs as much as most queries.
   */
  final class View {
    private final ReadSnapshot snapshot;
    private final ChangeMark mark;
    private final CheckedQuery query;

    private View(ReadSnapshot snapshot, CheckedQuery query) {
      this.snapshot = snapshot;
      mark = new ChangeMark(changesFor(snapshot), snapshot.position());
      this.query = query;
    }

    FetchedPage page(Supplier<FetchedPage> fetch) {
      return get(FetchedPage.class, List.of("context"), fetch, FetchedPage::bytes);
    }

    /** All pages of a query share its total, in any order and whatever they select. */
    long total(Supplier<Long> count) {
      return get(
          Long.class, List.of("context", "select", "sort", "page"), count, total -> Long.BYTES);
    }

    private boolean holds(Entry found) {
      if (mark.hasChangedSince(query.sources(), found.mark())) {
        return false;
      }
      if (found.mark().position() != mark.position()) {
        mark.tracker().catchUp(snapshot);
      }
      return mark.isUnchanged(query.sources(), found.mark());
    }

    private <T> T get(
        Class<T> type, List<String> irrelevant, Supplier<T> compute, ToLongFunction<T> bytes) {
      QueryRequest request = query.request();
      String tenant = query.projection().tenant();
      String digest =
          CanonicalJson.digest(
              request.toJson().remove(irrelevant).put("countUpTo", request.page().countUpTo()));
      List<List<Object>> visibility =
          query.sources().stream().map(source -> source.visibility().inputs()).toList();
      var key = new Key(mark.tracker(), tenant, type, digest, visibility, query.agedOn());
      Entry found = entries.getIfPresent(key);
      if (found != null && holds(found)) {
        hits.increment();
        return type.cast(found.answer());
      }
      misses.increment();
      T answer = compute.get();
      entries.put(key, new Entry(mark, answer, bytes.applyAsLong(answer)));
      return answer;
    }
  }
}
