package dev.docket.internal.store;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.docket.internal.log.proof.LogDamageException;
import dev.docket.proof.Finding;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A row of {@code docket_stream}. It holds one stream's posting, perhaps with earlier ones packed
 * into it. A row of the tail has no stream, and packs some postings of one block. docs/format.md
 * gives the layouts.
 */
@SuppressWarnings("ArrayRecordComponent") // Rows are never compared.
record IndexRow(byte[] stream, long sequence, long position, byte @Nullable [] packed) {
  static final String COLUMNS = "stream, sequence, position, packed";

  /** The stream of the tail's rows. */
  static final byte[] TAIL = {};

  static IndexRow read(ResultSet row) throws SQLException {
    return new IndexRow(row.getBytes(1), row.getLong(2), row.getLong(3), row.getBytes(4));
  }

  static IndexRow of(StreamPosting posting) {
    return new IndexRow(posting.stream().bytes(), posting.sequence(), posting.position(), null);
  }

  /** The row for one stream's consecutive postings, given in order. */
  static IndexRow merging(List<StreamPosting> postings) {
    StreamPosting last = postings.get(postings.size() - 1);
    if (postings.size() == 1) {
      return of(last);
    }
    ByteBuffer out = ByteBuffer.allocate(2 * Leb128.MAX_BYTES * postings.size());
    for (StreamPosting earlier : postings.subList(0, postings.size() - 1)) {
      Leb128.put(out, last.sequence() - earlier.sequence());
      Leb128.put(out, last.position() - earlier.position());
    }
    return new IndexRow(last.stream().bytes(), last.sequence(), last.position(), written(out));
  }

  /** The tail's row for postings of one block. */
  static IndexRow ofTail(List<StreamPosting> postings) {
    ByteBuffer out = ByteBuffer.allocate((StreamKey.BYTES + Leb128.MAX_BYTES) * postings.size());
    for (StreamPosting posting : postings) {
      Leb128.put(out.put(posting.stream().bytes()), posting.sequence());
    }
    long block = postings.get(0).position();
    return new IndexRow(TAIL, block, block, written(out));
  }

  /** The row that says at which block the tail starts. */
  static IndexRow startOfTail(long position) {
    return new IndexRow(TAIL, 0, position, null);
  }

  /** False only if it has no posting of the stream. It costs far less than reading them. */
  boolean mayHold(StreamKey key) {
    return stream.length > 0
        || (packed != null
            && new String(packed, ISO_8859_1).contains(new String(key.bytes(), ISO_8859_1)));
  }

  /** In order. Throws {@link LogDamageException} if they cannot be read. */
  List<StreamPosting> postings() {
    List<StreamPosting> postings = new ArrayList<>();
    ByteBuffer in = packed == null ? ByteBuffer.allocate(0) : ByteBuffer.wrap(packed);
    try {
      while (in.hasRemaining()) {
        postings.add(stream.length == 0 ? readOfTail(in) : readEarlier(in));
      }
    } catch (BufferUnderflowException | IllegalArgumentException unreadable) {
      throw new LogDamageException(Finding.of(Finding.Kind.TABLE, StreamIndex.DAMAGED));
    }
    if (stream.length > 0) {
      postings.add(new StreamPosting(new StreamKey(stream), sequence, position));
    }
    return postings;
  }

  private StreamPosting readOfTail(ByteBuffer in) {
    byte[] key = new byte[StreamKey.BYTES];
    in.get(key);
    return new StreamPosting(new StreamKey(key), Leb128.get(in), position);
  }

  private StreamPosting readEarlier(ByteBuffer in) {
    return new StreamPosting(
        new StreamKey(stream), sequence - Leb128.get(in), position - Leb128.get(in));
  }

  private static byte[] written(ByteBuffer out) {
    byte[] bytes = new byte[out.position()];
    out.get(0, bytes);
    return bytes;
  }
}
