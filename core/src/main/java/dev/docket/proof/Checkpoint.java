package dev.docket.proof;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.docket.internal.log.LogFormat;
import dev.docket.internal.log.proof.LogDamageException;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyPair;
import java.security.Signature;
import java.security.spec.X509EncodedKeySpec;
import java.time.Instant;
import java.util.Base64;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A signed statement that the log had a link at a position. Whoever keeps one can tell a log that
 * grew from one that was cut or rewritten.
 *
 * @param link in hexadecimal
 * @param at when it was signed. It stays text, as it was signed
 * @param publicKey X.509, in Base64: the body of a PEM {@code PUBLIC KEY}
 * @param signature in Base64
 */
public record Checkpoint(
    int format, long position, String link, String at, String publicKey, String signature) {
  public static final String ALGORITHM = "Ed25519";

  public static Checkpoint sign(long position, String link, Instant at, KeyPair keys) {
    try {
      Signature signer = Signature.getInstance(ALGORITHM);
      signer.initSign(keys.getPrivate());
      signer.update(statement(LogFormat.VERSION, position, link, at.toString()));
      Base64.Encoder base64 = Base64.getEncoder();
      return new Checkpoint(
          LogFormat.VERSION,
          position,
          link,
          at.toString(),
          base64.encodeToString(keys.getPublic().getEncoded()),
          base64.encodeToString(signer.sign()));
    } catch (GeneralSecurityException failure) {
      throw new IllegalStateException("The checkpoint cannot be signed", failure);
    }
  }

  /**
   * Throws {@link LogDamageException} unless it is signed by the pinned key, or with none by its
   * own.
   */
  public void requireSigned(@Nullable String pinnedKey) {
    if (Stream.of(link, at, publicKey, signature).anyMatch(Objects::isNull)) {
      throw damage("The checkpoint lacks its link, at, publicKey or signature.");
    }
    if (format > LogFormat.VERSION) {
      throw damage("The checkpoint is in format " + format + ". Upgrade Docket.");
    }
    if (pinnedKey != null && !pinnedKey.strip().equals(publicKey)) {
      throw damage("The checkpoint names another public key than the one given.");
    }
    if (!isSigned()) {
      throw damage("The checkpoint's signature does not match it. The checkpoint was altered.");
    }
  }

  private boolean isSigned() {
    try {
      var key = new X509EncodedKeySpec(Base64.getDecoder().decode(publicKey));
      Signature verifier = Signature.getInstance(ALGORITHM);
      verifier.initVerify(KeyFactory.getInstance(ALGORITHM).generatePublic(key));
      verifier.update(statement(format, position, link, at));
      return verifier.verify(Base64.getDecoder().decode(signature));
    } catch (GeneralSecurityException | IllegalArgumentException malformed) {
      return false;
    }
  }

  private static byte[] statement(int format, long position, String link, String at) {
    return ("docket checkpoint " + format + "\n" + position + "\n" + link + "\n" + at + "\n")
        .getBytes(UTF_8);
  }

  private static LogDamageException damage(String message) {
    return new LogDamageException(Finding.of(Finding.Kind.CHECKPOINT, message));
  }
}
