package dev.docket.internal.store;

import dev.docket.internal.log.HashChain;
import dev.docket.internal.log.LogEntry;
import dev.docket.internal.log.proof.LogDamageException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Real blocks, for a benchmark that writes the log's rows by itself, and for the fuzzer. */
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

  /** The number of entries in one byte, and then their block's data before compression. */
  public static byte[] uncompressed(List<LogEntry> entries) {
    LogBlock block = LogBlock.pack(HashChain.origin(), entries);
    return ByteBuffer.allocate(1 + block.size())
        .put((byte) entries.size())
        .put(LogBlock.decompress(block.data(), block.size()))
        .array();
  }

  /** Reads what {@link #uncompressed} gives. False if the block is reported as damaged. */
  public static boolean unpacks(byte[] input) {
    if (input.length == 0) {
      return false;
    }
    byte[] data = LogBlock.compress(Arrays.copyOfRange(input, 1, input.length), input.length - 1);
    var block = new LogBlock(1_000, input[0], "", HashChain.origin(), input.length - 1, data);
    try {
      LogBlock.Contents read = block.unpack();
      LogBlock again = LogBlock.pack(read.previousLink(), read.entries());
      if (!again.isSameAs(LogBlock.pack(read.previousLink(), again.unpack().entries()))) {
        throw new IllegalStateException("The entries changed when they were packed again");
      }
      return true;
    } catch (LogDamageException reported) {
      return false;
    }
  }
}
