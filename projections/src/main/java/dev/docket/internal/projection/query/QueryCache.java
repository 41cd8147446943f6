package dev.docket.internal.projection.query;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.docket.internal.json.CanonicalJson;
import dev.docket.internal.projection.engine.ReadSnapshot;
import dev.docket.internal.projection.query.check.CheckedQuery;
import dev.docket.query.QueryRequest;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Caches pages and totals, each until an event changes something that its projection reads. */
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
   * @param epoch by identity, so that an answer is judged only by what has followed the log up to
   *     it
   * @param question a digest of the parts of the request that matter
   * @param visibility what {@code where} read of the caller and the clock
   */
  private record Key(
      ProjectionChangeTracker epoch,
      ProjectionChangeTracker.TenantProjection subject,
      String question,
      List<Object> visibility) {}

  private record Entry(long position, Object answer, long bytes) {}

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
  View view(ReadSnapshot snapshot, QueryRequest request, CheckedQuery query) {
    ProjectionChangeTracker known = changesFor(snapshot);
    known.catchUp(snapshot);
    return new View(
        known,
        snapshot.position(),
        new ProjectionChangeTracker.TenantProjection(
            query.tenant(), request.entity() + "." + request.projection()),
        query.visibility().inputs());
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

  /** The answers for one tenant's projection at one position. */
  final class View {
    private final ProjectionChangeTracker known;
    private final long position;
    private final ProjectionChangeTracker.TenantProjection subject;
    private final List<Object> visibility;

    private View(
        ProjectionChangeTracker known,
        long position,
        ProjectionChangeTracker.TenantProjection subject,
        List<Object> visibility) {
      this.known = known;
      this.position = position;
      this.subject = subject;
      this.visibility = visibility;
    }

    <T> T get(Class<T> type, JsonNode question, Supplier<T> work, ToLongFunction<T> bytes) {
      var key =
          new Key(known, subject, type.getName() + CanonicalJson.digest(question), visibility);
      Entry found = entries.getIfPresent(key);
      if (found != null && known.isUnchangedBetween(subject, found.position(), position)) {
        hits.increment();
        return type.cast(found.answer());
      }
      misses.increment();
      T answer = work.get();
      entries.put(key, new Entry(position, answer, bytes.applyAsLong(answer)));
      return answer;
    }
  }
}
