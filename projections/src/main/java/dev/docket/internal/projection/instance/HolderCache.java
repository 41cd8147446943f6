package dev.docket.internal.projection.instance;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.docket.blueprint.UniqueKey;
import dev.docket.internal.action.state.UniqueKeyDigest;
import dev.docket.internal.blueprint.expression.LanguageVersion;
import dev.docket.internal.blueprint.model.Entity;
import dev.docket.internal.blueprint.model.Row;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Who holds the unique values that were looked up, as the tables have them. That nobody does is
 * cached too. Not thread-safe.
 */
final class HolderCache {

  private static final int MAX_VALUES = 10_000;

  private record Value(String tenant, String key, String digest) {}

  private final LanguageVersion language;
  private final Cache<Value, List<String>> holders =
      Caffeine.newBuilder().maximumSize(MAX_VALUES).executor(Runnable::run).build();

  /** By entity, the keys that have been looked up. Writes to other keys cost nothing. */
  private final Map<String, Set<UniqueKey>> keys = new HashMap<>();

  HolderCache(LanguageVersion language) {
    this.language = language;
  }

  List<String> get(
      String tenant, Entity entity, UniqueKey key, String digest, Supplier<List<String>> load) {
    keys.computeIfAbsent(entity.name(), name -> new HashSet<>()).add(key);
    return holders.get(new Value(tenant, key.token(), digest), value -> load.get());
  }

  /** Forgets the values that a written row gave up or took. */
  void onWrite(PendingRow written) {
    for (UniqueKey key : keys.getOrDefault(written.row().entity().name(), Set.of())) {
      Row stored = written.stored();
      String was = stored == null ? null : UniqueKeyDigest.digest(stored, key, language);
      String is = UniqueKeyDigest.digest(written.row(), key, language);
      if (!Objects.equals(was, is)) {
        Stream.of(was, is)
            .filter(Objects::nonNull)
            .forEach(
                digest -> holders.invalidate(new Value(written.tenant(), key.token(), digest)));
      }
    }
  }

  /** For a change to an entity whose row is not known. */
  void onUnknownWrite(Entity entity) {
    if (keys.containsKey(entity.name())) {
      keys.clear();
      holders.invalidateAll();
    }
  }
}
