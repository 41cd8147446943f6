package dev.docket.internal.projection.instance;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.docket.blueprint.UniqueKey;
import dev.docket.internal.action.state.UniqueKeyDigest;
import dev.docket.internal.blueprint.model.Entity;
import dev.docket.internal.blueprint.model.Row;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds who holds a unique value, among a projector's pending rows and then in its tables. What the
 * tables say of a value that was looked up is cached, even if nobody holds it. Not thread-safe.
 */
final class UniqueHolders {

  private static final int MAX_CACHED_VALUES = 10_000;

  private record Value(String tenant, String key, String digest) {}

  private final StoredInstances stored;
  private final Function<Entity, Map<RowKey, PendingRow>> pending;

  /** The unique values of pending rows, worked out when first asked for. */
  private final Map<RowKey, Map<UniqueKey, Optional<String>>> digests = new HashMap<>();

  private final Cache<Value, List<String>> cache =
      Caffeine.newBuilder().maximumSize(MAX_CACHED_VALUES).executor(Runnable::run).build();

  /** By entity, the keys that have been looked up. Writes to other keys cost nothing. */
  private final Map<String, Set<UniqueKey>> cachedKeys = new HashMap<>();

  UniqueHolders(StoredInstances stored, Function<Entity, Map<RowKey, PendingRow>> pending) {
    this.stored = stored;
    this.pending = pending;
  }

  Optional<String> holder(
      String tenant, Entity entity, UniqueKey key, String digest, DecisionReads reads) {
    int limit = pending.apply(entity).size() + 1;
    return holder(tenant, entity, key, digest, () -> reads.holders(entity, key, digest, limit));
  }

  Optional<String> lookUp(
      String tenant, Entity entity, UniqueKey key, String digest, DecisionReads reads) {
    cachedKeys.computeIfAbsent(entity.name(), name -> new HashSet<>()).add(key);
    List<String> cached =
        cache.get(
            new Value(tenant, key.token(), digest), value -> reads.holders(entity, key, digest, 2));
    // Instances from before the key was declared may share a value.
    return cached.size() > 1
        ? holder(tenant, entity, key, digest, reads)
        : holder(tenant, entity, key, digest, () -> cached);
  }

  void onPut(RowKey key) {
    digests.remove(key);
  }

  /** Forgets the values that the rows which were written gave up or took. */
  void onFlush(Collection<PendingRow> written) {
    digests.clear();
    for (PendingRow row : written) {
      for (UniqueKey key : cachedKeys.getOrDefault(row.row().entity().name(), Set.of())) {
        String was = row.stored() == null ? null : digest(row.stored(), key);
        String is = digest(row.row(), key);
        if (!Objects.equals(was, is)) {
          Stream.of(was, is)
              .filter(Objects::nonNull)
              .forEach(digest -> cache.invalidate(new Value(row.tenant(), key.token(), digest)));
        }
      }
    }
  }

  /** For another node's change to an entity, which does not say what values it gave up. */
  void onForeignWrite(Entity entity) {
    if (cachedKeys.containsKey(entity.name())) {
      cachedKeys.clear();
      cache.invalidateAll();
    }
  }

  private Optional<String> holder(
      String tenant, Entity entity, UniqueKey key, String digest, Supplier<List<String>> inTable) {
    Map<RowKey, PendingRow> unwritten = pending.apply(entity);
    for (var row : unwritten.entrySet()) {
      if (row.getKey().tenant().equals(tenant)
          && holds(row.getKey(), row.getValue().row(), key, digest)) {
        return Optional.of(row.getKey().id());
      }
    }
    return inTable.get().stream()
        .filter(id -> !unwritten.containsKey(new RowKey(tenant, entity.name(), id)))
        .findFirst();
  }

  private boolean holds(RowKey rowKey, Row row, UniqueKey key, String digest) {
    return digest.equals(
        digests
            .computeIfAbsent(rowKey, absent -> new HashMap<>())
            .computeIfAbsent(key, absent -> Optional.ofNullable(digest(row, key)))
            .orElse(null));
  }

  private @Nullable String digest(Row row, UniqueKey key) {
    return UniqueKeyDigest.digest(row, key, stored.language());
  }
}
