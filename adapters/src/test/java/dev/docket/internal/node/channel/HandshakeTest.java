package dev.docket.internal.node.channel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import dev.docket.internal.node.Node;
import dev.docket.internal.node.NodeKey;
import dev.docket.internal.support.Threads;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Arrays;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import javax.crypto.Cipher;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class HandshakeTest {
  private final Peer caller = Peer.create();
  private final Peer callee = Peer.create();
  private final ByteArrayOutputStream sentByCaller = new ByteArrayOutputStream();
  private Socket near;
  private Socket far;

  private record Peer(Node node, Handshake handshake) {
    static Peer create() {
      var key = new NodeKey();
      var node = new Node(UUID.randomUUID(), 2, key.publicKey(), null, false, Set.of());
      return new Peer(node, new Handshake(node.id(), key));
    }

    /** Claims this node's id with another key. */
    Handshake impostor() {
      return new Handshake(node.id(), new NodeKey());
    }
  }

  @BeforeEach
  void connect() throws IOException {
    try (var port = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      near = new Socket(port.getInetAddress(), port.getLocalPort());
      far = port.accept();
    }
  }

  @AfterEach
  void disconnect() throws IOException {
    near.close();
    far.close();
  }

  @Test
  void nodesThatKnowEachOtherPassAMessageOfManyRecords() throws Exception {
    var arrived = new CompletableFuture<PeerMessage>();
    background(() -> run(answer(callee.handshake(), PeerSocket.of(far)), arrived));
    byte[] body = new byte[100_000];
    new Random(1).nextBytes(body);
    try (PeerChannel channel = call(caller.handshake())) {
      background(() -> run(channel, new CompletableFuture<>()));
      channel.send(new PeerMessage(PeerMessage.Kind.COMMAND, 7, body));
      assertThat(arrived.join().id()).isEqualTo(7);
      assertThat(arrived.join().body()).isEqualTo(body);
    }
  }

  @Test
  void aCalleeWithoutTheKeyIsRefused() {
    background(() -> answer(callee.impostor(), PeerSocket.of(far)));
    assertThatIOException()
        .isThrownBy(() -> call(caller.handshake()))
        .withMessageContaining("not the next from the expected node");
  }

  @Test
  void aCallerWithoutTheKeyIsRefused() {
    background(() -> call(caller.impostor()));
    assertThatIOException()
        .isThrownBy(() -> answer(callee.handshake(), PeerSocket.of(far)))
        .withMessageContaining("not the next from the expected node");
  }

  @Test
  void aCallerThatIsNotInTheRosterIsRefused() {
    background(() -> call(Peer.create().handshake()));
    assertThatIOException()
        .isThrownBy(() -> answer(callee.handshake(), PeerSocket.of(far)))
        .withMessageContaining("no node of this log");
  }

  @Test
  void aCallerThatHearsItsOwnWordsRefusesThem() {
    background(() -> far.getInputStream().transferTo(far.getOutputStream()));
    assertThatIOException()
        .isThrownBy(() -> call(caller.handshake()))
        .withMessageContaining("not the next from the expected node");
  }

  @Test
  void aRecordedHandshakeDoesNotOpenASecondConnection() throws Exception {
    background(() -> answer(callee.handshake(), PeerSocket.of(far)));
    call(caller.handshake()).close();
    assertThatIOException()
        .isThrownBy(() -> answer(callee.handshake(), playing(sentByCaller.toByteArray())))
        .withMessageContaining("not the next from the expected node");
  }

  @Test
  void aCalleeOfAnUnknownVersionIsRefused() {
    byte[] hello = new byte[52];
    hello[3] = Handshake.VERSION + 1;
    assertThatIOException()
        .isThrownBy(() -> caller.handshake().call(playing(hello), callee.node()))
        .withMessageContaining("version");
  }

  @Test
  void aRecordThatIsRepeatedOrChangedDoesNotOpen() throws Exception {
    var wire = new ByteArrayOutputStream();
    var out = new SealedOutputStream(wire, new RecordCipher(Cipher.ENCRYPT_MODE, new byte[32]));
    out.write(42);
    out.flush();
    byte[] record = wire.toByteArray();
    wire.write(record);

    SealedInputStream repeated = opening(wire.toByteArray());
    assertThat(repeated.read()).isEqualTo(42);
    assertThatIOException().isThrownBy(repeated::read);
    for (int at = 0; at < record.length; at++) {
      byte[] changed = Arrays.copyOf(record, record.length);
      changed[at] ^= 1;
      assertThatIOException().isThrownBy(opening(changed)::read);
    }
  }

  private static SealedInputStream opening(byte[] wire) throws Exception {
    return new SealedInputStream(
        new ByteArrayInputStream(wire), new RecordCipher(Cipher.DECRYPT_MODE, new byte[32]));
  }

  private static PeerSocket playing(byte[] recorded) {
    return new PeerSocket(
        new ByteArrayInputStream(recorded), OutputStream.nullOutputStream(), () -> {});
  }

  private PeerChannel call(Handshake handshake) throws IOException {
    var recording =
        new FilterOutputStream(near.getOutputStream()) {
          @Override
          public void write(byte[] bytes, int offset, int length) throws IOException {
            sentByCaller.write(bytes, offset, length);
            out.write(bytes, offset, length);
          }
        };
    return handshake.call(new PeerSocket(near.getInputStream(), recording, near), callee.node());
  }

  private PeerChannel answer(Handshake handshake, PeerSocket socket) throws IOException {
    return handshake.answer(
        socket, id -> Optional.of(caller.node()).filter(node -> node.id().equals(id)));
  }

  private static boolean run(PeerChannel channel, CompletableFuture<PeerMessage> first) {
    channel.run(first::complete, () -> {});
    return true;
  }

  /** The work ends when its socket is closed. */
  private static void background(Callable<?> work) {
    Threads.named("peer").newThread(new FutureTask<>(work)).start();
  }
}
