package dev.docket.internal.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.docket.internal.action.instance.InstanceStream;
import dev.docket.internal.action.record.StoredRecord;
import dev.docket.internal.json.Sha256;
import java.util.Arrays;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/**
 * What the stream index holds in place of a stream's name: the start of the name's SHA-256. Its
 * first two bits are 01 for an instance, and otherwise 00. A record's key starts with a 1 and the
 * time in its id instead, so each new record's row goes at the end of the index.
 */
@SuppressWarnings("ArrayRecordComponent") // It is compared by its bytes, which nothing changes.
record StreamKey(byte[] bytes) {
  /** With its length byte, PostgreSQL stores this in 16 bytes and adds no padding. */
  static final int BYTES = 15;

  private static final String RECORDS = StoredRecord.KIND + "/";
  private static final String INSTANCES = InstanceStream.KIND + "/";
  private static final int KIND_BITS = 0xc0;
  private static final int INSTANCE = 0x40;

  /** A version 7 UUID starts with its time, as 12 hexadecimal digits with a hyphen after eight. */
  private static final int TIME_DIGITS = 12;

  private static final int DIGITS_BEFORE_HYPHEN = 8;

  static StreamKey of(String stream) {
    byte[] key = Arrays.copyOf(Sha256.of(stream.getBytes(UTF_8)), BYTES);
    byte[] time = stream.startsWith(RECORDS) ? timeOf(stream, stream.lastIndexOf('/') + 1) : null;
    if (time == null) {
      key[0] = (byte) ((key[0] & ~KIND_BITS) | (stream.startsWith(INSTANCES) ? INSTANCE : 0));
    } else {
      System.arraycopy(time, 0, key, 0, time.length);
      key[0] |= Byte.MIN_VALUE;
    }
    return new StreamKey(key);
  }

  boolean isOfInstance() {
    return (bytes[0] & KIND_BITS) == INSTANCE;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof StreamKey key && Arrays.equals(bytes, key.bytes);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(bytes);
  }

  /** Null unless the id starts as a UUID does. A caller may look for a record of any id. */
  private static byte @Nullable [] timeOf(String stream, int id) {
    int hyphen = id + DIGITS_BEFORE_HYPHEN;
    int end = id + TIME_DIGITS + 1;
    if (stream.length() < end || stream.charAt(hyphen) != '-') {
      return null;
    }
    String digits = stream.substring(id, hyphen) + stream.substring(hyphen + 1, end);
    return digits.chars().allMatch(HexFormat::isHexDigit) ? HexFormat.of().parseHex(digits) : null;
  }
}
