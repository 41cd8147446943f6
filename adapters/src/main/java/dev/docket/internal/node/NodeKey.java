package dev.docket.internal.node;

import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.SecureRandom;
import java.security.spec.NamedParameterSpec;
import java.security.spec.X509EncodedKeySpec;
import java.util.Base64;
import javax.crypto.KeyAgreement;

/**
 * A node's X25519 key pair, which lasts as long as the node. Only the public half is stored, so
 * reading the database or a backup gives no way to pose as a node.
 */
public final class NodeKey {
  private static final String ALGORITHM = "X25519";

  private final KeyPair pair;

  public NodeKey() {
    try {
      KeyPairGenerator generator = KeyPairGenerator.getInstance(ALGORITHM);
      generator.initialize(NamedParameterSpec.X25519, new SecureRandom());
      pair = generator.generateKeyPair();
    } catch (GeneralSecurityException missing) {
      throw new IllegalStateException(missing);
    }
  }

  public String publicKey() {
    return Base64.getEncoder().encodeToString(pair.getPublic().getEncoded());
  }

  /** The secret that only this node and the peer can compute. */
  public byte[] secretWith(Node peer) throws GeneralSecurityException {
    var encoded = new X509EncodedKeySpec(Base64.getDecoder().decode(peer.publicKey()));
    KeyAgreement agreement = KeyAgreement.getInstance(ALGORITHM);
    agreement.init(pair.getPrivate());
    agreement.doPhase(KeyFactory.getInstance(ALGORITHM).generatePublic(encoded), true);
    return agreement.generateSecret();
  }
}
