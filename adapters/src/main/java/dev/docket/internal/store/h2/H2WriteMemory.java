package dev.docket.internal.store.h2;

import java.util.List;
import java.util.concurrent.ExecutorService;
import org.h2.mvstore.FileStore;
import org.h2.mvstore.MVStore;

/**
 * Bounds the memory that H2 needs to write its file. H2 queues about ten chunks for two threads of
 * its own, so a slow disk exhausts the heap. An interrupted thread also stops waiting for those
 * queues, as if they were empty. Without the threads, each chunk is written by the thread that
 * stores it. H2's only setting for that stops its background compaction too.
 */
final class H2WriteMemory {
  private static final List<String> EXECUTORS =
      List.of("serializationExecutor", "bufferSaveExecutor");

  private H2WriteMemory() {}

  /** Waits for the chunks that are queued already. */
  static void limit(MVStore store) {
    store.executeFilestoreOperation(() -> EXECUTORS.forEach(name -> removeExecutor(store, name)));
  }

  private static void removeExecutor(MVStore store, String name) {
    if (H2Internals.replace(FileStore.class, name, store.getFileStore(), null)
        instanceof ExecutorService executor) {
      executor.shutdown();
    }
  }
}
