package dev.docket.internal.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.docket.internal.log.HashChain;
import dev.docket.internal.log.LogEntry;
import dev.docket.internal.log.StreamId;
import dev.docket.internal.log.proof.LogDamageException;
import dev.docket.proof.Finding;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.zip.CRC32C;
import net.jpountz.lz4.LZ4Compressor;
import net.jpountz.lz4.LZ4Exception;
import net.jpountz.lz4.LZ4Factory;

/**
 * Consecutive entries, compressed into one row. Positions, tenants and all links but the last are
 * not stored, since they follow from the rest. docs/format.md gives the layout.
 *
 * @param position of the last entry
 * @param events how many entries it holds
 * @param types the entries' distinct types, sorted and joined by spaces
 * @param link of the last entry
 * @param size of the data before compression
 */
@SuppressWarnings("ArrayRecordComponent") // Blocks are compared by isSameAs.
record LogBlock(long position, int events, String types, byte[] link, int size, byte[] data) {
  /** Part of the format. It bounds how far from a position or a sequence its block's key lies. */
  static final int MAX_EVENTS = 256;

  /** The most by which LZ4 can shrink anything. */
  private static final int MAX_RATIO = 255;

  /** The one in plain Java, which needs no native library. */
  private static final LZ4Factory LZ4 = LZ4Factory.safeInstance();

  private static final int LINK_BYTES = HashChain.origin().length;
  private static final byte[] NO_DIGEST = {};

  /** A block's entries, and the link that precedes the first. */
  @SuppressWarnings("ArrayRecordComponent")
  record Contents(byte[] previousLink, List<LogEntry> entries) {}

  static LogBlock pack(byte[] previousLink, List<LogEntry> entries) {
    ByteBuffer out =
        ByteBuffer.allocate(LINK_BYTES + entries.stream().mapToInt(LogBlock::maxSize).sum());
    out.put(previousLink);
    long time = 0;
    for (LogEntry entry : entries) {
      Leb128.put(out, entry.sequence());
      Leb128.put(out, entry.timeMicros() - time);
      putBytes(out, entry.stream().getBytes(UTF_8));
      putBytes(out, entry.metadata());
      putBytes(out, entry.type().getBytes(UTF_8));
      Leb128.put(out, entry.revision());
      putBytes(out, requireNonNullElse(entry.originalDigest(), NO_DIGEST));
      putBytes(out, entry.payload());
      time = entry.timeMicros();
    }
    LogEntry last = entries.get(entries.size() - 1);
    return new LogBlock(
        last.position(),
        entries.size(),
        typesOf(entries),
        last.link(),
        out.position(),
        compress(out.array(), out.position()));
  }

  static String typesOf(List<LogEntry> entries) {
    return entries.stream().map(LogEntry::type).distinct().sorted().collect(joining(" "));
  }

  long firstPosition() {
    return position - events + 1;
  }

  boolean isSameAs(LogBlock other) {
    return position == other.position
        && events == other.events
        && size == other.size
        && Arrays.equals(link, other.link)
        && Arrays.equals(data, other.data);
  }

  /**
   * The last entry gets the stored link, so altered data shows as a broken chain there. Throws
   * {@link LogDamageException} if the data cannot be read.
   */
  Contents unpack() {
    try {
      require(events > 0 && events <= MAX_EVENTS);
      return read(decompress(data, size));
    } catch (LZ4Exception | BufferUnderflowException | IllegalArgumentException unreadable) {
      throw new LogDamageException(
          Finding.at(
              Finding.Kind.ENTRY,
              firstPosition(),
              "The block that ends at position " + position + " cannot be read."));
    }
  }

  /** An LZ4 block, and then its CRC-32C. */
  static byte[] compress(byte[] plain, int size) {
    LZ4Compressor compressor = LZ4.fastCompressor();
    byte[] out = new byte[compressor.maxCompressedLength(size)];
    int length = compressor.compress(plain, 0, size, out, 0);
    return ByteBuffer.wrap(Arrays.copyOf(out, length + Integer.BYTES))
        .putInt(length, checksum(out, length))
        .array();
  }

  static ByteBuffer decompress(byte[] data, int size) {
    int length = data.length - Integer.BYTES;
    require(length > 0 && ByteBuffer.wrap(data).getInt(length) == checksum(data, length));
    require(size >= 0 && size <= (long) MAX_RATIO * length);
    byte[] plain = new byte[size];
    require(LZ4.safeDecompressor().decompress(data, 0, length, plain, 0) == size);
    return ByteBuffer.wrap(plain);
  }

  private static int checksum(byte[] bytes, int length) {
    var crc = new CRC32C();
    crc.update(bytes, 0, length);
    return (int) crc.getValue();
  }

  private Contents read(ByteBuffer in) {
    byte[] previousLink = new byte[LINK_BYTES];
    in.get(previousLink);
    List<LogEntry> entries = new ArrayList<>(events);
    byte[] before = previousLink;
    long time = 0;
    for (long at = firstPosition(); entries.size() < events; at++) {
      long sequence = Leb128.get(in);
      time += Leb128.get(in);
      String stream = new String(bytes(in), UTF_8);
      byte[] metadata = bytes(in);
      String type = new String(bytes(in), UTF_8);
      int revision = (int) Leb128.get(in);
      byte[] digest = bytes(in);
      require(digest.length == 0 || digest.length == LINK_BYTES);
      var entry =
          new LogEntry(
              at,
              stream,
              sequence,
              type,
              revision,
              StreamId.parse(stream).tenant(),
              time,
              metadata,
              bytes(in),
              link,
              digest.length == 0 ? null : digest);
      entry = at == position ? entry : entry.chainedTo(before);
      entries.add(entry);
      before = entry.link();
    }
    require(!in.hasRemaining());
    return new Contents(previousLink, List.copyOf(entries));
  }

  /** An entry has eight numbers, and a character takes at most three bytes. */
  private static int maxSize(LogEntry entry) {
    return 8 * Leb128.MAX_BYTES
        + 3 * (entry.stream().length() + entry.type().length())
        + entry.metadata().length
        + LINK_BYTES
        + entry.payloadBytes();
  }

  private static void putBytes(ByteBuffer out, byte[] bytes) {
    Leb128.put(out, bytes.length);
    out.put(bytes);
  }

  private static byte[] bytes(ByteBuffer in) {
    long length = Leb128.get(in);
    require(length >= 0 && length <= in.remaining());
    byte[] bytes = new byte[(int) length];
    in.get(bytes);
    return bytes;
  }

  private static void require(boolean wellFormed) {
    if (!wellFormed) {
      throw new IllegalArgumentException("The block is malformed");
    }
  }
}
