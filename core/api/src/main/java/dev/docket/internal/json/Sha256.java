package dev.docket.internal.json;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;

/** SHA-256 without the checked exception. Every Java platform provides the algorithm. */
public final class Sha256 {
  /** Making a digest costs as much as hashing a short input does. */
  private static final ThreadLocal<MessageDigest> REUSED = ThreadLocal.withInitial(Sha256::start);

  private Sha256() {}

  public static MessageDigest start() {
    try {
      return MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException missing) {
      throw new IllegalStateException(missing);
    }
  }

  public static byte[] of(byte[] content) {
    return REUSED.get().digest(content);
  }

  public static String hex(byte[] content) {
    return HexFormat.of().formatHex(of(content));
  }
}
