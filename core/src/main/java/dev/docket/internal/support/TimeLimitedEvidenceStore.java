package dev.docket.internal.support;

import dev.docket.error.ErrorCode;
import dev.docket.error.Problem;
import dev.docket.error.RefusedException;
import dev.docket.port.Capabilities;
import dev.docket.port.EvidenceStore;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Wraps an application's evidence store. A call that fails or takes too long throws {@code
 * ADAPTER_UNAVAILABLE}. The writer never waits for a file, so those calls have no time limit.
 */
public final class TimeLimitedEvidenceStore implements EvidenceStore, AutoCloseable {
  /**
   * This and a decision's five seconds must stay below the ten seconds for which a node may hold
   * the lock on the log's head.
   */
  private static final Duration LIMIT = Duration.ofSeconds(4);

  private static final String UNSUPPORTED = "unsupported";

  private final EvidenceStore store;
  private final TimeLimitedExecutor executor = new TimeLimitedExecutor("docket-evidence", LIMIT);

  public TimeLimitedEvidenceStore(EvidenceStore store) {
    this.store = store;
  }

  /** Whether {@link #deleteAll} refused because the store has none, and so always will. */
  public static boolean cannotDelete(RefusedException refused) {
    return refused.problem().details().containsKey(UNSUPPORTED);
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
    executor.call(
        () -> {
          store.putAll(tenant, documents);
          return true;
        },
        this::unavailable);
  }

  @Override
  public Optional<byte[]> get(String tenant, String sha256) {
    return executor.call(() -> store.get(tenant, sha256), this::unavailable);
  }

  @Override
  public long maxFileBytes() {
    return store.maxFileBytes();
  }

  @Override
  public void putFile(String tenant, String sha256, long bytes, InputStream content) {
    try {
      store.putFile(tenant, sha256, bytes, content);
    } catch (IOException | RuntimeException failure) {
      throw new RefusedException(Faults.logged(unavailable("could not store the file"), failure));
    }
  }

  @Override
  public Optional<InputStream> openFile(String tenant, String sha256) {
    try {
      return store.openFile(tenant, sha256);
    } catch (IOException | RuntimeException failure) {
      throw new RefusedException(Faults.logged(unavailable("could not read the file"), failure));
    }
  }

  @Override
  public void deleteAll(String tenant, Set<String> sha256s) {
    boolean deleted =
        executor.call(
            () -> {
              try {
                store.deleteAll(tenant, sha256s);
                return true;
              } catch (UnsupportedOperationException cannot) {
                return false;
              }
            },
            this::unavailable);
    if (!deleted) {
      throw new RefusedException(
          unavailable("cannot delete documents: implement its deleteAll")
              .withDetail(UNSUPPORTED, true));
    }
  }

  @Override
  public Capabilities capabilities() {
    return store.capabilities();
  }

  @Override
  public void close() {
    executor.close();
  }

  private Problem unavailable(String how) {
    return ErrorCode.ADAPTER_UNAVAILABLE.problem(
        "The evidence store " + capabilities().name() + " " + how + ".");
  }
}
