package dev.docket.internal.store.h2;

import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.ExecutorService;
import org.h2.mvstore.FileStore;
import org.h2.mvstore.MVStore;
import org.h2.mvstore.WriteBuffer;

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
 *       In a small heap it is lowered, so that both fit the buffer.
 * </ul>
 */
final class H2WriteMemory {
  private static final List<String> EXECUTORS =
      List.of("serializationExecutor", "bufferSaveExecutor");
  private static final int BUFFER_BYTES =
      (int) Math.min(32 << 20, Runtime.getRuntime().maxMemory() / 8);
  private static final long UNSAVED_BYTES = Runtime.getRuntime().maxMemory() / 64;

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

  /** Waits for the chunks that are queued already. */
  static void limit(MVStore store) {
    var pool = new ArrayBlockingQueue<WriteBuffer>(1);
    pool.add(new KeptBuffer());
    store.executeFilestoreOperation(
        () -> {
          EXECUTORS.forEach(name -> removeExecutor(store, name));
          H2Internals.replace(FileStore.class, "writeBufferPool", store.getFileStore(), pool);
          int unsaved = (int) Math.min(store.getAutoCommitMemory(), UNSAVED_BYTES);
          H2Internals.replace(MVStore.class, "autoCommitMemory", store, unsaved);
        });
  }

  private static void removeExecutor(MVStore store, String name) {
    if (H2Internals.replace(FileStore.class, name, store.getFileStore(), null)
        instanceof ExecutorService executor) {
      executor.shutdown();
    }
  }
}
