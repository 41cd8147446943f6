package dev.docket.internal.store.h2;

import java.util.concurrent.ArrayBlockingQueue;
import org.h2.mvstore.FileStore;
import org.h2.mvstore.MVStore;
import org.h2.mvstore.WriteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Bounds the memory that H2 needs to write its file.
 *
 * <ul>
 *   <li>H2 queues about ten chunks for two threads of its own, so a slow disk exhausts the heap. An
 *       interrupted thread also stops waiting for those queues, as if they were empty. Without the
 *       threads, each chunk is written by the thread that stores it.
 *   <li>H2 builds each large chunk in a new array. G1 does not move long texts, so a small heap may
 *       have no gap for that array even when it is half empty. One buffer is kept instead.
 *   <li>H2 stores a chunk once its changes reach a size, but leaves the undo log out of that size.
 *       In a small heap it is lowered, so that both fit the buffer. In a large one it is raised, so
 *       that writes need not wait for a checkpoint.
 * </ul>
 */
final class H2WriteMemory {
  private static final long HEAP_BYTES = Runtime.getRuntime().maxMemory();
  private static final int BUFFER_BYTES = (int) Math.min(32 << 20, HEAP_BYTES / 8);
  private static final int UNSAVED_BYTES =
      (int) Math.min(128 << 20, Math.max(HEAP_BYTES / 64, (HEAP_BYTES - (512 << 20)) / 16));

  private static final class KeptBuffer extends WriteBuffer {
    KeptBuffer() {
      super(BUFFER_BYTES);
    }

    /** H2 asks this only to drop a large buffer in place of returning it to its pool. */
    @Override
    public int capacity() {
      return 0;
    }
  }

  private H2WriteMemory() {}

  /** Waits until they have written what is queued. */
  static void endThreads(MVStore store) {
    store.setAutoCommitDelay(0); // This waits for the threads, but would store at each commit.
    store.setAutoCommitDelay(-1);
  }

  /** {@code captured} runs whenever H2 has fixed what a chunk holds, and begins to serialize it. */
  static void limit(MVStore store, Runnable captured) {
    var pool =
        new ArrayBlockingQueue<WriteBuffer>(1) {
          private static final long serialVersionUID = 1;

          @Override
          public @Nullable WriteBuffer poll() {
            captured.run();
            return super.poll();
          }
        };
    pool.add(new KeptBuffer());
    store.executeFilestoreOperation(
        () -> {
          H2Internals.replace(FileStore.class, "writeBufferPool", store.getFileStore(), pool);
          H2Internals.replace(MVStore.class, "autoCommitMemory", store, UNSAVED_BYTES);
        });
  }
}
