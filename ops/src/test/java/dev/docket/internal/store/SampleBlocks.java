package dev.docket.internal.store;

import dev.docket.internal.log.HashChain;
import dev.docket.internal.log.LogEntry;
import java.util.ArrayList;
import java.util.List;

/** Real blocks, for a benchmark that writes the log's rows by itself. */
public final class SampleBlocks {
  /** A row of {@code docket_block}, without its position. */
  public record Block(int events, int size, String types, byte[] link, byte[] data) {}

  private SampleBlocks() {}

  /** Blocks of the first unit of work, of the first two, and so on up to one that is full. */
  public static List<Block> of(List<LogEntry> entries, int eventsPerUnit) {
    List<Block> blocks = new ArrayList<>();
    for (long bytes = 0; bytes < JdbcLogAppender.FULL_BLOCK_BYTES; ) {
      List<LogEntry> units = entries.subList(0, (blocks.size() + 1) * eventsPerUnit);
      LogBlock packed = LogBlock.pack(HashChain.origin(), units);
      blocks.add(
          new Block(packed.events(), packed.size(), packed.types(), packed.link(), packed.data()));
      bytes = units.stream().mapToLong(LogEntry::payloadBytes).sum();
    }
    return blocks;
  }
}
