package dev.docket.internal.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.docket.internal.json.Sha256;
import java.nio.ByteBuffer;

/**
 * Computes the links that chain the log's entries together. Numbers are hashed as eight big-endian
 * bytes, and every value of varying length is preceded by its length, so no two entries give the
 * same input.
 */
public final class HashChain {
  /** How many numbers are hashed: four columns, and the lengths of four more. */
  private static final int NUMBERS = 8;

  private HashChain() {}

  /** The link that precedes the first entry. */
  public static byte[] origin() {
    return new byte[32];
  }

  /** The link that the entry must have. Its own {@code link} is not read. */
  public static byte[] link(byte[] previousLink, LogEntry entry) {
    byte[] stream = entry.stream().getBytes(UTF_8);
    byte[] type = entry.type().getBytes(UTF_8);
    byte[] tenant = entry.tenant().getBytes(UTF_8);
    byte[] metadata = entry.metadata();
    int sized = previousLink.length + stream.length + type.length + tenant.length + metadata.length;
    byte[] payload = entry.linkedDigest();
    ByteBuffer input = ByteBuffer.allocate(sized + NUMBERS * Long.BYTES + payload.length);
    input.put(previousLink);
    input.putLong(entry.position());
    input.putLong(stream.length).put(stream);
    input.putLong(entry.sequence());
    input.putLong(type.length).put(type);
    input.putLong(entry.revision());
    input.putLong(tenant.length).put(tenant);
    input.putLong(entry.timeMicros());
    input.putLong(metadata.length).put(metadata);
    input.put(payload);
    return Sha256.of(input.array());
  }
}
