package dev.docket.port;

import dev.docket.error.ErrorCode;
import dev.docket.error.Problem;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;

/** An application's own store. A call that fails or is late throws {@code ADAPTER_UNAVAILABLE}. */
public final class TimeLimitedEvidenceStore implements EvidenceStore, AutoCloseable {
  /** With a decision's five seconds, less than the ten for which the log's head may stay locked. */
  private static final Duration LIMIT = Duration.ofSeconds(4);

  private final EvidenceStore store;
  private final TimeLimitedCalls calls = new TimeLimitedCalls("docket-evidence", LIMIT);

  public TimeLimitedEvidenceStore(EvidenceStore store) {
    this.store = store;
  }

  @Override
  public long maxBytes() {
    return store.maxBytes();
  }

  @Override
  public void put(String tenant, String sha256, byte[] content) {
    putAll(tenant, Map.of(sha256, content));
  }

  @Override
  public void putAll(String tenant, Map<String, byte[]> documents) {
    calls.call(
        () -> {
          store.putAll(tenant, documents);
          return true;
        },
        this::unavailable);
  }

  @Override
  public Optional<byte[]> get(String tenant, String sha256) {
    return calls.call(() -> store.get(tenant, sha256), this::unavailable);
  }

  @Override
  public Capabilities capabilities() {
    return store.capabilities();
  }

  @Override
  public void close() {
    calls.close();
  }

  private Problem unavailable(String how) {
    return ErrorCode.ADAPTER_UNAVAILABLE.problem(
        "The evidence store " + capabilities().name() + " " + how + ".");
  }
}
