package dev.docket.internal.log.proof;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.docket.internal.log.LogFormat;
import dev.docket.proof.Checkpoint;
import dev.docket.proof.Finding;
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

/** Signs checkpoints, and checks their signatures. */
public final class CheckpointSignatures {
  public static final String ALGORITHM = "Ed25519";

  private CheckpointSignatures() {}

  public static Checkpoint sign(long position, String link, Instant at, KeyPair keys) {
    try {
      Signature signer = Signature.getInstance(ALGORITHM);
      signer.initSign(keys.getPrivate());
      signer.update(statement(LogFormat.OLDEST_WRITTEN, position, link, at.toString()));
      Base64.Encoder base64 = Base64.getEncoder();
      return new Checkpoint(
          LogFormat.OLDEST_WRITTEN,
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
  public static void requireSigned(Checkpoint checkpoint, @Nullable String pinnedKey) {
    if (Stream.of(
            checkpoint.link(), checkpoint.at(), checkpoint.publicKey(), checkpoint.signature())
        .anyMatch(Objects::isNull)) {
      throw damage("The checkpoint lacks its link, at, publicKey or signature.");
    }
    if (checkpoint.format() > LogFormat.VERSION) {
      throw damage("The checkpoint is in format " + checkpoint.format() + ". Upgrade Docket.");
    }
    if (pinnedKey != null && !pinnedKey.strip().equals(checkpoint.publicKey())) {
      throw damage("The checkpoint names another public key than the one given.");
    }
    if (!isSigned(checkpoint)) {
      throw damage("The checkpoint's signature does not match it. The checkpoint was altered.");
    }
    for (Checkpoint further : checkpoint.logs().values()) {
      if (further == null) {
        throw damage("A log's checkpoint is null.");
      }
      requireSigned(further, checkpoint.publicKey());
    }
  }

  private static boolean isSigned(Checkpoint checkpoint) {
    try {
      var key = new X509EncodedKeySpec(Base64.getDecoder().decode(checkpoint.publicKey()));
      Signature verifier = Signature.getInstance(ALGORITHM);
      verifier.initVerify(KeyFactory.getInstance(ALGORITHM).generatePublic(key));
      verifier.update(
          statement(
              checkpoint.format(), checkpoint.position(), checkpoint.link(), checkpoint.at()));
      return verifier.verify(Base64.getDecoder().decode(checkpoint.signature()));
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
