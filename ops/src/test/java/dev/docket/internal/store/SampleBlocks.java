package dev.docket.internal.store;

import dev.docket.internal.log.HashChain;
import dev.docket.internal.log.LogEntry;
import dev.docket.internal.log.proof.LogDamageException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.InflaterOutputStream;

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
    var plain = new ByteArrayOutputStream();
    plain.write(entries.size());
    try (var zlib = new InflaterOutputStream(plain)) {
      zlib.write(LogBlock.pack(HashChain.origin(), entries).data());
    } catch (IOException impossible) {
      throw new UncheckedIOException(impossible);
    }
    return plain.toByteArray();
  }

  /** Reads what {@link #uncompressed} gives. False if the block is reported as damaged. */
  public static boolean unpacks(byte[] input) throws IOException {
    if (input.length == 0) {
      return false;
    }
    var data = new ByteArrayOutputStream();
    try (var zlib = new DeflaterOutputStream(data)) {
      zlib.write(input, 1, input.length - 1);
    }
    var block =
        new LogBlock(1_000, input[0], "", HashChain.origin(), input.length - 1, data.toByteArray());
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
