package dev.docket.internal.store.erasure;

import dev.docket.port.Capabilities;
import dev.docket.port.EvidenceStore;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** An application's store, which at first cannot delete. */
final class Documents implements EvidenceStore {
  final Map<String, byte[]> held = new ConcurrentHashMap<>();
  volatile boolean deletes;
  volatile Runnable beforePut = () -> {};

  @Override
  public long maxBytes() {
    return Long.MAX_VALUE;
  }

  @Override
  public void put(String tenant, String sha256, byte[] content) {
    beforePut.run();
    held.put(sha256, content);
  }

  @Override
  public Optional<byte[]> get(String tenant, String sha256) {
    return Optional.ofNullable(held.get(sha256));
  }

  @Override
  public void deleteAll(String tenant, Set<String> sha256s) {
    if (!deletes) {
      EvidenceStore.super.deleteAll(tenant, sha256s);
    }
    held.keySet().removeAll(sha256s);
  }

  @Override
  public Capabilities capabilities() {
    return new Capabilities("evidence", "map@1", Map.of());
  }
}
