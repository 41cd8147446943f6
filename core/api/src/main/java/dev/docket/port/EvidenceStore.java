package dev.docket.port;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Keeps documents and files by tenant and content hash. The built-in one uses the log's database. A
 * store that streams overrides the three methods for files, which otherwise go through memory.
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

  /** The largest file that it takes. */
  default long maxFileBytes() {
    return Math.min(maxBytes(), 10 << 20);
  }

  /**
   * Stores a file durably, on the uploader's thread and with no time limit. The same file may be
   * stored again, or by several threads at once.
   */
  default void putFile(String tenant, String sha256, long bytes, InputStream content)
      throws IOException {
    put(tenant, sha256, content.readAllBytes());
  }

  default Optional<InputStream> openFile(String tenant, String sha256) throws IOException {
    return get(tenant, sha256).map(ByteArrayInputStream::new);
  }

  /**
   * Deletes documents and files that no record cites, after an erasure or once an upload has
   * expired, within four seconds. Some may be gone already. An erasure that needs this is not
   * complete until it succeeds.
   */
  default void deleteAll(String tenant, Set<String> sha256s) {
    throw new UnsupportedOperationException();
  }

  Capabilities capabilities();
}
