package dev.docket.internal.node.channel;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.docket.internal.node.Node;
import dev.docket.internal.node.NodeKey;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import javax.crypto.Cipher;

/**
 * Proves to each of two nodes that the other has the private key for its row in the roster.
 *
 * <p>Each sends a hello: a version, its id and a nonce. The caller's version is the newest that it
 * speaks, and the callee's is the one that they use. Each direction's key comes from the nodes'
 * shared secret and both hellos, so nothing recorded opens in another connection or direction. Each
 * then sends one sealed byte, and sends nothing more until it has opened the other's.
 */
public final class Handshake {
  static final int VERSION = 1;

  private static final int NONCE_BYTES = 32;
  private static final int HELLO_BYTES = Integer.BYTES + 2 * Long.BYTES + NONCE_BYTES;
  private static final String FROM_CALLER = "docket-peer caller";
  private static final String FROM_CALLEE = "docket-peer callee";

  private final SecureRandom random = new SecureRandom();
  private final UUID self;
  private final NodeKey key;

  public Handshake(UUID self, NodeKey key) {
    this.self = self;
    this.key = key;
  }

  public PeerChannel call(PeerSocket socket, Node peer) throws IOException {
    byte[] own = sendHello(socket);
    byte[] other = readHello(socket);
    if (version(other) != VERSION) {
      throw new ProtocolException("The node speaks version " + version(other));
    }
    return prove(socket, peer, join(own, other), FROM_CALLER, FROM_CALLEE);
  }

  /** {@code roster} finds a node by its id. */
  public PeerChannel answer(PeerSocket socket, Function<UUID, Optional<Node>> roster)
      throws IOException {
    byte[] other = readHello(socket);
    if (version(other) < VERSION) {
      throw new ProtocolException("The caller speaks version " + version(other));
    }
    ByteBuffer id = ByteBuffer.wrap(other).position(Integer.BYTES);
    Node peer =
        roster
            .apply(new UUID(id.getLong(), id.getLong()))
            .filter(node -> !node.id().equals(self))
            .orElseThrow(() -> new ProtocolException("The caller is no node of this log"));
    return prove(socket, peer, join(other, sendHello(socket)), FROM_CALLEE, FROM_CALLER);
  }

  private PeerChannel prove(
      PeerSocket socket, Node peer, byte[] hellos, String sending, String receiving)
      throws IOException {
    try {
      byte[] secret = RecordCipher.derive(hellos, key.secretWith(peer));
      var out = new SealedOutputStream(socket.out(), cipher(Cipher.ENCRYPT_MODE, secret, sending));
      var in = new SealedInputStream(socket.in(), cipher(Cipher.DECRYPT_MODE, secret, receiving));
      out.write(VERSION);
      out.flush();
      if (in.read() != VERSION) {
        throw new ProtocolException("The node did not confirm the version");
      }
      return new PeerChannel(new PeerSocket(in, out, socket.closer()));
    } catch (GeneralSecurityException unusable) {
      throw new IOException("The node's public key cannot be used", unusable);
    }
  }

  private static RecordCipher cipher(int mode, byte[] secret, String direction)
      throws GeneralSecurityException {
    return new RecordCipher(mode, RecordCipher.derive(secret, direction.getBytes(US_ASCII)));
  }

  private byte[] sendHello(PeerSocket socket) throws IOException {
    byte[] hello = new byte[HELLO_BYTES];
    random.nextBytes(hello);
    ByteBuffer.wrap(hello)
        .putInt(VERSION)
        .putLong(self.getMostSignificantBits())
        .putLong(self.getLeastSignificantBits());
    socket.out().write(hello);
    socket.out().flush();
    return hello;
  }

  private static byte[] readHello(PeerSocket socket) throws IOException {
    byte[] hello = new byte[HELLO_BYTES];
    new DataInputStream(socket.in()).readFully(hello);
    return hello;
  }

  private static int version(byte[] hello) {
    return ByteBuffer.wrap(hello).getInt();
  }

  private static byte[] join(byte[] first, byte[] second) {
    return ByteBuffer.allocate(first.length + second.length).put(first).put(second).array();
  }
}
