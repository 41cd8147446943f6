package dev.docket.internal.store.h2;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import org.h2.mvstore.DataUtils;

/**
 * Orders the writes of a chunk, so that after a kill or a power cut H2 finds the last one that was
 * synced. H2 orders nothing, and relies on old chunks staying in place for 45 seconds.
 *
 * <ul>
 *   <li>H2 takes a chunk for whole if its first and last lines are. So the first is written once
 *       the rest is on the disk.
 *   <li>H2's header names only some chunks. It finds later ones by a chain, which reused space
 *       breaks, and then opens an older version without a word. So each chunk is named here, in the
 *       header's two copies in turn, and H2's own updates are dropped.
 *   <li>If the header says that the stop was clean, and a dead chunk has been overwritten, H2 also
 *       opens an older version. So that mark is removed before anything is written.
 * </ul>
 *
 * <p>Not thread-safe.
 */
final class H2ChunkOrder {
  /** What a disk writes whole or not at all. A chunk's first line fits, as does the header's. */
  static final int SECTOR_BYTES = 512;

  private static final int BLOCK_BYTES = 4 << 10;

  private static final Pattern CHUNK =
      Pattern.compile("chunk:(\\p{XDigit}+),.*?,version:(\\p{XDigit}+)");

  private final FileChannel file;

  /** The header's fields, once they have been read. */
  private final Map<String, String> header = new HashMap<>();

  /** The copy of the header that does not name the last chunk. */
  private int spareCopy;

  /** Writes all but the first sector. */
  interface Rest {
    void write() throws IOException;
  }

  /** What a chunk's first sector says of it. */
  record Chunk(String id, long version) {
    static Optional<Chunk> startingWith(ByteBuffer firstSector) {
      Matcher chunk = CHUNK.matcher(firstLine(firstSector));
      return chunk.lookingAt()
          ? Optional.of(new Chunk(chunk.group(1), Long.parseLong(chunk.group(2), 16)))
          : Optional.empty();
    }
  }

  H2ChunkOrder(FileChannel file) {
    this.file = file;
  }

  /** Makes one of H2's writes, which is a chunk or the header. A chunk is then durable. */
  void write(ByteBuffer firstSector, long position, Rest rest) throws IOException {
    Chunk chunk = Chunk.startingWith(firstSector).orElse(null);
    if (chunk != null) {
      if (header.isEmpty()) {
        adopt(chunk.version() - 1);
      }
      rest.write();
      file.force(true);
      DataUtils.writeFully(file, position, firstSector);
      name(chunk, position / BLOCK_BYTES);
      writeSpareCopy();
    } else if (file.size() == 0) {
      DataUtils.writeFully(file, position, firstSector);
      rest.write();
      file.force(true);
    }
  }

  /**
   * Makes both copies name the chunk that H2 opened, which it may have found by its chain. That
   * chunk's first sector is written again, since a failed sync leaves it readable but not stored.
   */
  private void adopt(long version) throws IOException {
    Map<String, String> first = fieldsOf(0);
    Map<String, String> second = fieldsOf(1);
    header.putAll(first.isEmpty() ? second : first);
    header.remove("fletcher");
    header.remove("clean");
    LongStream named = LongStream.of(blockIn(first), blockIn(second));
    var blocks =
        LongStream.concat(named, LongStream.range(2, file.size() / BLOCK_BYTES)).iterator();
    while (blocks.hasNext()) {
      long block = blocks.nextLong();
      ByteBuffer sector = firstSectorOf(block);
      Chunk opened = Chunk.startingWith(sector).orElse(null);
      if (opened != null && opened.version() == version) {
        DataUtils.writeFully(file, block * BLOCK_BYTES, sector);
        file.force(true);
        name(opened, block);
        writeSpareCopy();
        writeSpareCopy();
        return;
      }
    }
  }

  private void name(Chunk chunk, long block) {
    header.put("chunk", chunk.id());
    header.put("block", Long.toHexString(block));
    header.put("version", Long.toHexString(chunk.version()));
  }

  private void writeSpareCopy() throws IOException {
    StringBuilder line = DataUtils.appendMap(new StringBuilder(), new HashMap<>(header));
    byte[] fields = line.toString().getBytes(ISO_8859_1);
    DataUtils.appendMap(line, "fletcher", DataUtils.getFletcher32(fields, 0, fields.length));
    ByteBuffer block = ByteBuffer.allocate(BLOCK_BYTES).put(0, (line + "\n").getBytes(ISO_8859_1));
    DataUtils.writeFully(file, (long) spareCopy * BLOCK_BYTES, block);
    file.force(true);
    spareCopy = 1 - spareCopy;
  }

  private static long blockIn(Map<String, String> copy) {
    return DataUtils.readHexLong(copy, "block", 0);
  }

  private Map<String, String> fieldsOf(int copy) throws IOException {
    String line = firstLine(firstSectorOf(copy));
    return line.startsWith("H:") ? DataUtils.parseMap(line) : Map.of();
  }

  private ByteBuffer firstSectorOf(long block) throws IOException {
    var sector = ByteBuffer.allocate(SECTOR_BYTES);
    if ((block + 1) * BLOCK_BYTES <= file.size()) {
      DataUtils.readFully(file, block * BLOCK_BYTES, sector);
    }
    return sector;
  }

  private static String firstLine(ByteBuffer block) {
    return ISO_8859_1.decode(block.duplicate()).toString().lines().findFirst().orElse("").trim();
  }
}
