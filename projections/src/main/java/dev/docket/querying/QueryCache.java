package dev.docket.querying;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.docket.json.CanonicalJson;
import dev.docket.query.QueryRequest;
import dev.docket.readmodel.Snapshot;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Caches pages and totals, each until an event changes something that its projection reads. */
final class QueryCache {
  private static final int ENTRY_BYTES = 512;

  private final Cache<Key, Kept> kept;
  private final LongAdder hits = new LongAdder();
  private final LongAdder misses = new LongAdder();
  private @Nullable Changes changes;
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
      Changes epoch, Changes.Subject subject, String question, List<Object> visibility) {}

  private record Kept(long position, Object answer, long bytes) {}

  QueryCache(long maxBytes) {
    kept =
        Caffeine.newBuilder()
            .maximumWeight(maxBytes)
            .<Key, Kept>weigher(
                (key, value) ->
                    Math.toIntExact(
                        ENTRY_BYTES + 2L * key.visibility().toString().length() + value.bytes()))
            .executor(Runnable::run)
            .build();
  }

  /** The cache as one query on one snapshot may use it. */
  View view(Snapshot snapshot, QueryRequest request, CheckedQuery query) {
    Changes known = changesFor(snapshot);
    known.follow(snapshot);
    return new View(
        known,
        snapshot.position(),
        new Changes.Subject(query.tenant(), request.entity() + "." + request.projection()),
        query.visibility().inputs());
  }

  Queries.CacheStatistics statistics() {
    return new Queries.CacheStatistics(hits.sum(), misses.sum(), kept.estimatedSize());
  }

  private synchronized Changes changesFor(Snapshot snapshot) {
    if (changes == null
        || changes.epoch() != snapshot.catalog().epoch()
        || timeline != snapshot.timeline()) {
      changes = new Changes(snapshot);
      timeline = snapshot.timeline();
      kept.invalidateAll();
    }
    return changes;
  }

  /** The answers for one tenant's projection at one position. */
  final class View {
    private final Changes known;
    private final long position;
    private final Changes.Subject subject;
    private final List<Object> visibility;

    private View(Changes known, long position, Changes.Subject subject, List<Object> visibility) {
      this.known = known;
      this.position = position;
      this.subject = subject;
      this.visibility = visibility;
    }

    <T> T get(Class<T> type, JsonNode question, Supplier<T> work, ToLongFunction<T> bytes) {
      var key =
          new Key(known, subject, type.getName() + CanonicalJson.digest(question), visibility);
      Kept found = kept.getIfPresent(key);
      if (found != null && known.isSame(subject, found.position(), position)) {
        hits.increment();
        return type.cast(found.answer());
      }
      misses.increment();
      T answer = work.get();
      kept.put(key, new Kept(position, answer, bytes.applyAsLong(answer)));
      return answer;
    }
  }
}
