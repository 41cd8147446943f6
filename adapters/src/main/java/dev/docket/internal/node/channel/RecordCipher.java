package dev.docket.internal.node.channel;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import javax.crypto.Cipher;
import javax.crypto.Mac;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/**
 * AES-256-GCM for one direction of one connection. A record's number is its nonce, so one that is
 * repeated, dropped or moved fails to open.
 */
final class RecordCipher {
  static final int MAX_PLAIN_BYTES = 16 << 10;
  static final int TAG_BYTES = 16;

  /** Well within the 2^24.5 full records that RFC 8446 allows one AES-GCM key. */
  private static final long RECORDS_PER_KEY = 1 << 20;

  private static final int NONCE_BYTES = 12;

  private final Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
  private final int mode;
  private SecretKeySpec key;
  private long records;

  /** The mode is {@link Cipher#ENCRYPT_MODE} or {@link Cipher#DECRYPT_MODE}. */
  RecordCipher(int mode, byte[] key) throws GeneralSecurityException {
    this.mode = mode;
    this.key = new SecretKeySpec(key, "AES");
  }

  /** HMAC-SHA256, which is both steps of HKDF for a key of this length. */
  static byte[] derive(byte[] key, byte[] input) throws GeneralSecurityException {
    Mac mac = Mac.getInstance("HmacSHA256");
    mac.init(new SecretKeySpec(key, mac.getAlgorithm()));
    return mac.doFinal(input);
  }

  /** Seals or opens the next record into {@code output}, and returns the result's length. */
  int next(byte[] input, int length, byte[] output, int offset) throws IOException {
    try {
      if (++records % RECORDS_PER_KEY == 0) {
        key = new SecretKeySpec(derive(key.getEncoded(), "next".getBytes(US_ASCII)), "AES");
      }
      byte[] nonce = ByteBuffer.allocate(NONCE_BYTES).putLong(records).array();
      cipher.init(mode, key, new GCMParameterSpec(TAG_BYTES * Byte.SIZE, nonce));
      return cipher.doFinal(input, 0, length, output, offset);
    } catch (GeneralSecurityException forged) {
      throw new IOException("A record is not the next from the expected node", forged);
    }
  }
}
