package dev.docket.port;

import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Keeps documents by tenant and content hash. The built-in one writes them in the log's own
 * transaction.
 */
public interface EvidenceStore {
  /** The largest document that it takes. A program that allows a larger one is not deployed. */
  long maxBytes();

  /**
   * Called before the commit that cites the document, while the writer waits. That commit may never
   * happen. Storing one again changes nothing.
   */
  void put(String tenant, String sha256, byte[] content);

  /**
   * Stores one request's documents, by their digests. If an application's store throws, or takes
   * over four seconds for them all, the request fails with {@code ADAPTER_UNAVAILABLE}.
   */
  default void putAll(String tenant, Map<String, byte[]> documents) {
    documents.forEach((sha256, content) -> put(tenant, sha256, content));
  }

  Optional<byte[]> get(String tenant, String sha256);

  /**
   * Deletes documents that an erasure has left uncited, before its commit and within four seconds.
   * Some may be gone already. An erasure that needs this is not complete until it succeeds.
   */
  default void deleteAll(String tenant, Set<String> sha256s) {
    throw new UnsupportedOperationException();
  }

  Capabilities capabilities();
}
