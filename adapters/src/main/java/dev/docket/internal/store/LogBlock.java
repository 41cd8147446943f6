package dev.docket.internal.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.docket.internal.log.HashChain;
import dev.docket.internal.log.LogEntry;
import dev.docket.internal.log.StreamId;
import dev.docket.internal.log.proof.LogDamageException;
import dev.docket.proof.Finding;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.zip.Deflater;
import java.util.zip.InflaterInputStream;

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

  private static final int BUFFER_BYTES = 8 << 10;
  private static final int MAX_NUMBER_BYTES = 10;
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
      putNumber(out, entry.sequence());
      putNumber(out, entry.timeMicros() - time);
      putBytes(out, entry.stream().getBytes(UTF_8));
      putBytes(out, entry.metadata());
      putBytes(out, entry.type().getBytes(UTF_8));
      putNumber(out, entry.revision());
      putBytes(out, requireNonNullElse(entry.originalDigest(), NO_DIGEST));
      putBytes(out, entry.payload());
      time = entry.timeMicros();
    }
    out.flip();
    LogEntry last = entries.get(entries.size() - 1);
    return new LogBlock(
        last.position(), entries.size(), typesOf(entries), last.link(), out.limit(), compress(out));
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
    try (var zlib = new InflaterInputStream(new ByteArrayInputStream(data))) {
      require(events > 0 && events <= MAX_EVENTS);
      byte[] plain = zlib.readNBytes(size);
      require(plain.length == size && zlib.read() < 0);
      return read(ByteBuffer.wrap(plain));
    } catch (IOException | BufferUnderflowException | IllegalArgumentException unreadable) {
      throw new LogDamageException(
          Finding.at(
              Finding.Kind.ENTRY,
              firstPosition(),
              "The block that ends at position " + position + " cannot be read."));
    }
  }

  private static byte[] compress(ByteBuffer plain) {
    var deflater = new Deflater(Deflater.BEST_SPEED);
    try {
      deflater.setInput(plain);
      deflater.finish();
      var compressed = new ByteArrayOutputStream();
      byte[] buffer = new byte[BUFFER_BYTES];
      while (!deflater.finished()) {
        compressed.write(buffer, 0, deflater.deflate(buffer));
      }
      return compressed.toByteArray();
    } finally {
      deflater.end();
    }
  }

  private Contents read(ByteBuffer in) {
    byte[] previousLink = new byte[LINK_BYTES];
    in.get(previousLink);
    List<LogEntry> entries = new ArrayList<>(events);
    byte[] before = previousLink;
    long time = 0;
    for (long at = firstPosition(); entries.size() < events; at++) {
      long sequence = number(in);
      time += number(in);
      String stream = new String(bytes(in), UTF_8);
      byte[] metadata = bytes(in);
      String type = new String(bytes(in), UTF_8);
      int revision = (int) number(in);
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
    return 8 * MAX_NUMBER_BYTES
        + 3 * (entry.stream().length() + entry.type().length())
        + entry.metadata().length
        + LINK_BYTES
        + entry.payloadBytes();
  }

  private static void putBytes(ByteBuffer out, byte[] bytes) {
    putNumber(out, bytes.length);
    out.put(bytes);
  }

  private static byte[] bytes(ByteBuffer in) {
    long length = number(in);
    require(length >= 0 && length <= in.remaining());
    byte[] bytes = new byte[(int) length];
    in.get(bytes);
    return bytes;
  }

  /** Unsigned LEB128. */
  private static void putNumber(ByteBuffer out, long number) {
    long left = number;
    for (; (left & ~0x7fL) != 0; left >>>= 7) {
      out.put((byte) (left | 0x80));
    }
    out.put((byte) left);
  }

  private static long number(ByteBuffer in) {
    long number = 0;
    for (int shift = 0; ; shift += 7) {
      require(shift < Long.SIZE);
      byte next = in.get();
      number |= (next & 0x7fL) << shift;
      if (next >= 0) {
        return number;
      }
    }
  }

  private static void require(boolean wellFormed) {
    if (!wellFormed) {
      throw new IllegalArgumentException("The block is malformed");
    }
  }
}
