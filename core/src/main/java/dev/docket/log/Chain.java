package dev.docket.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.docket.json.Sha256;
import java.nio.ByteBuffer;
import java.security.MessageDigest;

/**
 * The hash chain. Numbers are eight bytes, big-endian, and everything of varying length has its
 * length before it, so no two entries hash the same input.
 */
public final class Chain {
  private Chain() {}

  /** What the first entry chains to. */
  public static byte[] origin() {
    return new byte[32];
  }

  /** The link that the entry must have. Its own {@code link} is not read. */
  public static byte[] link(byte[] previousLink, LogEntry entry) {
    MessageDigest digest = Sha256.start();
    byte[] payloadDigest = digest.digest(entry.payload());
    digest.update(previousLink);
    number(digest, entry.position());
    sized(digest, entry.stream().getBytes(UTF_8));
    number(digest, entry.sequence());
    sized(digest, entry.type().getBytes(UTF_8));
    number(digest, entry.revision());
    sized(digest, entry.tenant().getBytes(UTF_8));
    number(digest, entry.timeMicros());
    sized(digest, entry.metadata());
    return digest.digest(payloadDigest);
  }

  private static void number(MessageDigest digest, long value) {
    digest.update(ByteBuffer.allocate(Long.BYTES).putLong(value).array());
  }

  private static void sized(MessageDigest digest, byte[] bytes) {
    number(digest, bytes.length);
    digest.update(bytes);
  }
}
