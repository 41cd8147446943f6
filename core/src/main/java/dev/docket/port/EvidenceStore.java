package dev.docket.port;

import java.util.Optional;

/**
 * Keeps documents by tenant and content hash. The built-in one writes them in the log's own
 * transaction.
 */
public interface EvidenceStore {
  /** The largest document that it takes. A program that allows a larger one is not deployed. */
  long maxBytes();

  /**
   * Called on the writer's thread before the commit that cites the document, which fails if this
   * does. That commit may never happen. Storing one again changes nothing.
   */
  void put(String tenant, String sha256, byte[] content);

  Optional<byte[]> get(String tenant, String sha256);

  Capabilities capabilities();
}
