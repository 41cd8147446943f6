package dev.docket.outbox;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.docket.effect.Mandate;
import dev.docket.format.Format;
import dev.docket.json.Json;
import dev.docket.readmodel.Store;
import dev.docket.record.StoredRecord;
import java.time.Duration;
import java.util.Map;

/**
 * Reads effect envelopes from their records, and caches those of recent records, since one journal
 * may hold thousands of effects.
 */
public final class Mandates {
  private static final long CACHED_BYTES = 32 << 20;
  private static final int BYTES_PER_EFFECT = 1_000;

  /** A tree of JSON takes several times the room of its text. */
  private static final int BYTES_PER_JSON_BYTE = 6;

  private final Store store;
  private final Cache<String, Map<String, Mandate>> byRecord =
      Caffeine.newBuilder()
          .maximumWeight(CACHED_BYTES)
          .expireAfterAccess(Duration.ofMinutes(1))
          .weigher((String record, Map<String, Mandate> mandates) -> weigh(mandates))
          .build();

  public Mandates(Store store) {
    this.store = store;
  }

  public Mandate of(OutboxReader.Item effect) {
    // A failover may have lost an attempt, and a later one may plan the same id.
    String record = store.tail().timeline() + "/" + effect.state().record();
    Map<String, Mandate> known = byRecord.get(record, key -> read(effect));
    if (!known.containsKey(effect.effectId())) { // The record has been resumed since.
      known = read(effect);
      byRecord.put(record, known);
    }
    return requireNonNull(known.get(effect.effectId()));
  }

  private Map<String, Mandate> read(OutboxReader.Item effect) {
    return Mandate.of(
        store.read(
            snapshot ->
                StoredRecord.read(
                        snapshot.log(), Format.CODEC, effect.tenant(), effect.state().record())
                    .orElseThrow()));
  }

  private static int weigh(Map<String, Mandate> mandates) {
    long bytes =
        mandates.values().stream()
            .mapToLong(
                mandate ->
                    BYTES_PER_EFFECT
                        + (long) BYTES_PER_JSON_BYTE * Json.bytes(mandate.planned()).length)
            .sum();
    return (int)
        Math.min(
            bytes,
            CACHED_BYTES
                / 2); // A large record is still cached, or it would be read again for each effect.
  }
}
