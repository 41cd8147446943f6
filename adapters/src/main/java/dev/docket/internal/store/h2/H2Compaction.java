package dev.docket.internal.store.h2;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.concurrent.atomic.AtomicBoolean;
import org.h2.mvstore.FileStore;
import org.h2.mvstore.MVStore;

/**
 * Keeps the file near twice its live data. H2 reuses a chunk's space only when all its pages are
 * dead, so the live pages of mostly dead chunks are marked as changed, and move to the next chunk.
 * H2's own housekeeping would also copy whole chunks, which {@link H2ChunkOrder} does not cover.
 */
final class H2Compaction {
  private static final int LEAST_FILL_PERCENT = 50;
  private static final int MOSTLY_DEAD_PERCENT = 40;

  /**
   * H2 may record a chunk's death two versions late. Until then the last version counts as damaged
   * if that chunk is overwritten.
   */
  private static final int VERSIONS_TO_KEEP = 3;

  private static final Method REWRITE =
      H2Internals.method(FileStore.class, "rewriteChunks", int.class, int.class);
  private static final Field STORING = H2Internals.field(MVStore.class, "storeOperationInProgress");

  private H2Compaction() {}

  /** Lets H2 reuse space as soon as the disk holds a version that does not need it. */
  static void reuseSpaceEarly(MVStore store) {
    store.setVersionsToKeep(VERSIONS_TO_KEEP);
    store.setRetentionTime(0);
  }

  /** Does a bounded amount of work, and stores nothing. */
  static void step(MVStore store) {
    FileStore<?> file = store.getFileStore();
    int largestChunk = store.getAutoCommitMemory();
    int stepBytes = largestChunk / 12;
    if (file.size() < stepBytes || file.getChunksFillRate() >= LEAST_FILL_PERCENT) {
      return;
    }
    var storing = (AtomicBoolean) H2Internals.read(STORING, store);
    store.executeFilestoreOperation(
        () -> {
          storing.set(
              true); // Or H2 may store a chunk here, which would cost the writer a checkpoint.
          try {
            if (!rewrite(file, stepBytes)) {
              rewrite(file, largestChunk); // H2 takes a chunk's live pages all or not at all.
            }
          } finally {
            storing.set(false);
          }
        });
  }

  private static boolean rewrite(FileStore<?> file, int maxBytes) {
    return Boolean.TRUE.equals(H2Internals.call(REWRITE, file, maxBytes, MOSTLY_DEAD_PERCENT));
  }
}
