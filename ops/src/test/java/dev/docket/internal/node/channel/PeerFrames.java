package dev.docket.internal.node.channel;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.docket.internal.node.Node;
import dev.docket.internal.node.NodeKey;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;

/** Gives the fuzzer's bytes to each layer of a connection between nodes. No socket is opened. */
public final class PeerFrames {
  private static final Node PEER =
      new Node(new UUID(0, 1), 2, new NodeKey().publicKey(), null, false, Set.of());
  private static final Handshake HANDSHAKE = new Handshake(new UUID(0, 2), new NodeKey());

  private PeerFrames() {}

  /** An upgrade, a hello with one sealed record, and two messages. */
  public static List<byte[]> samples() {
    return List.of(
        "GET /peers/1 HTTP/1.1\r\nHost: a\r\n\r\n".getBytes(ISO_8859_1),
        ByteBuffer.allocate(71).putInt(1).putLong(0).putLong(1).putShort(52, (short) 17).array(),
        ByteBuffer.allocate(29).put((byte) 1).putLong(7).putInt(3).array());
  }

  /** Whether the bytes hold a message. Without the peer's key, none may pass the handshake. */
  public static boolean read(byte[] input) {
    try {
      HttpUpgrade.readRequest(socket(input));
    } catch (IOException refused) {
      // The next layer gets the same bytes.
    }
    try {
      HANDSHAKE.answer(socket(input), id -> Optional.of(PEER).filter(it -> it.id().equals(id)));
      throw new IllegalStateException("A caller without a key passed the handshake");
    } catch (IOException refused) {
      List<PeerMessage> messages = new ArrayList<>();
      new PeerChannel(socket(input)).run(messages::add, () -> {});
      return !messages.isEmpty();
    }
  }

  private static PeerSocket socket(byte[] input) {
    return new PeerSocket(
        new ByteArrayInputStream(input), OutputStream.nullOutputStream(), () -> {});
  }
}
