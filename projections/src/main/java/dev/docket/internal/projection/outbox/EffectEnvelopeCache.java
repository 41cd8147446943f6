package dev.docket.internal.projection.outbox;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.docket.internal.action.record.StoredRecord;
import dev.docket.internal.effect.EffectEnvelope;
import dev.docket.internal.json.Json;
import dev.docket.internal.projection.engine.ReadStore;
import java.time.Duration;
import java.util.Map;

/**
 * Reads effect envelopes from their records, and caches those of recent records, since one journal
 * may hold thousands of effects.
 */
public final class EffectEnvelopeCache {
  public static final long CACHE_BYTES = 32 << 20;
  private static final int BYTES_PER_EFFECT = 1_000;

  /** A tree of JSON takes several times the room of its text. */
  private static final int BYTES_PER_JSON_BYTE = 6;

  private final ReadStore store;
  private final Cache<String, Map<String, EffectEnvelope>> byRecord;

  public EffectEnvelopeCache(ReadStore store, long cacheBytes) {
    byRecord =
        Caffeine.newBuilder()
            .maximumWeight(cacheBytes)
            .expireAfterAccess(Duration.ofMinutes(1))
            .weigher(
                (String record, Map<String, EffectEnvelope> envelopes) ->
                    weigh(envelopes, cacheBytes))
            .build();
    this.store = store;
  }

  public EffectEnvelope of(OutboxReader.Item effect) {
    if (effect.state().erased()) { // The cache may hold its record from before the redaction.
      return requireNonNull(read(effect).get(effect.effectId()));
    }
    // A failover may have lost an attempt, and a later one may plan the same id.
    String record = store.tail().timeline() + "/" + effect.state().record();
    Map<String, EffectEnvelope> known = byRecord.get(record, key -> read(effect));
    if (!known.containsKey(effect.effectId())) { // The record has been resumed since.
      known = read(effect);
      byRecord.put(record, known);
    }
    return requireNonNull(known.get(effect.effectId()));
  }

  private Map<String, EffectEnvelope> read(OutboxReader.Item effect) {
    return EffectEnvelope.of(
        store.read(
            snapshot ->
                StoredRecord.read(snapshot.log(), effect.tenant(), effect.state().record())
                    .orElseThrow()));
  }

  private static int weigh(Map<String, EffectEnvelope> envelopes, long cacheBytes) {
    long bytes =
        envelopes.values().stream()
            .mapToLong(
                envelope ->
                    BYTES_PER_EFFECT
                        + (long) BYTES_PER_JSON_BYTE * Json.bytes(envelope.planned()).length)
            .sum();
    // A large record is still cached, or it would be read again for each effect.
    return (int) Math.min(bytes, cacheBytes / 2);
  }
}
