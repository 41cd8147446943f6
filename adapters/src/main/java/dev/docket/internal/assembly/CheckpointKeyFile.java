package dev.docket.internal.assembly;

import dev.docket.error.StartupException;
import dev.docket.internal.log.proof.CheckpointSignatures;
import dev.docket.internal.log.proof.LogDamageException;
import dev.docket.internal.store.DataFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.Key;
import java.security.KeyFactory;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.spec.PKCS8EncodedKeySpec;
import java.security.spec.X509EncodedKeySpec;
import java.time.Instant;
import java.util.Base64;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads and creates the PEM file that holds the private and public key for checkpoints. */
public final class CheckpointKeyFile {
  private static final String FILE = "checkpoint.key";

  private CheckpointKeyFile() {}

  /** The keys in a data folder, which are generated if it has none. */
  public static KeyPair inFolder(Path data) {
    Path file = DataFolder.prepare(data).resolve(FILE);
    try {
      if (!Files.exists(file)) {
        KeyPair pair =
            KeyPairGenerator.getInstance(CheckpointSignatures.ALGORITHM).generateKeyPair();
        DataFolder.createSecret(
            file, pem("PRIVATE KEY", pair.getPrivate()) + pem("PUBLIC KEY", pair.getPublic()));
      }
    } catch (IOException | GeneralSecurityException failure) {
      throw new StartupException(
          "The key " + file + " cannot be made. Allow that, or set DOCKET_CHECKPOINT_KEY.",
          failure);
    }
    return read(file);
  }

  public static KeyPair read(Path file) {
    try {
      String text = Files.readString(file);
      KeyFactory factory = KeyFactory.getInstance(CheckpointSignatures.ALGORITHM);
      var pair =
          new KeyPair(
              factory.generatePublic(new X509EncodedKeySpec(block("PUBLIC KEY", text))),
              factory.generatePrivate(new PKCS8EncodedKeySpec(block("PRIVATE KEY", text))));
      CheckpointSignatures.requireSigned(
          CheckpointSignatures.sign(0, "", Instant.EPOCH, pair), null);
      return pair;
    } catch (IOException failure) {
      throw new StartupException("The checkpoint key " + file + " cannot be read.", failure);
    } catch (GeneralSecurityException | IllegalArgumentException | LogDamageException failure) {
      throw new StartupException(
          "The checkpoint key %s must hold an Ed25519 PRIVATE KEY and its PUBLIC KEY, in PEM."
              .formatted(file),
          failure);
    }
  }

  private static String pem(String label, Key key) {
    return "-----BEGIN %1$s-----\n%2$s\n-----END %1$s-----\n"
        .formatted(label, Base64.getEncoder().encodeToString(key.getEncoded()));
  }

  private static byte[] block(String label, String text) throws GeneralSecurityException {
    Matcher found = Pattern.compile("-----BEGIN " + label + "-----([^-]+)").matcher(text);
    if (!found.find()) {
      throw new GeneralSecurityException("No " + label);
    }
    return Base64.getMimeDecoder().decode(found.group(1));
  }
}
