package dev.docket.internal.store;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Scheduler;
import dev.docket.internal.log.LogEntry;
import dev.docket.internal.log.LogMark;
import java.time.Duration;
import java.util.List;

/**
 * The entries of blocks that this process read lately. They are used only for a block with the very
 * same bytes, so a rollback, a rewind or another node's redaction needs no notice.
 */
final class BlockCache {
  private static final long MAX_BYTES = Math.min(64 << 20, Runtime.getRuntime().maxMemory() / 32);
  private static final int ENTRY_OVERHEAD_BYTES = 300;

  /** So that values which were erased do not stay in the heap of an idle node. */
  private static final Duration LIFETIME = Duration.ofMinutes(1);

  private static final Cache<LogMark, Unpacked> RECENT =
      Caffeine.newBuilder()
          .maximumWeight(MAX_BYTES)
          .<LogMark, Unpacked>weigher((mark, unpacked) -> unpacked.heapBytes())
          .expireAfterWrite(LIFETIME)
          .scheduler(Scheduler.systemScheduler())
          .executor(Runnable::run)
          .build();

  private record Unpacked(LogBlock block, List<LogEntry> entries) {
    int heapBytes() {
      return block.data().length + block.size() + block.events() * ENTRY_OVERHEAD_BYTES;
    }
  }

  private BlockCache() {}

  static List<LogEntry> entries(LogBlock block) {
    var mark = LogMark.of(block.position(), block.link());
    Unpacked known = RECENT.getIfPresent(mark);
    if (known == null || !known.block().isSameAs(block)) {
      known = new Unpacked(block, block.unpack().entries());
      RECENT.put(mark, known);
    }
    return known.entries();
  }
}
