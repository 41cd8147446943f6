package dev.docket.internal.node;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.docket.internal.node.channel.PeerNetwork;
import dev.docket.internal.node.channel.PeerSocket;
import dev.docket.internal.node.channel.TcpNetwork;
import java.io.ByteArrayOutputStream;
import java.io.FilterInputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.ConnectException;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * A node's way to its peers. It keeps all that passes, and can lose a reply or refuse to connect.
 */
final class ObservedNetwork implements PeerNetwork {
  /** A record with more than a ping in it. */
  private static final int MIN_REPLY_BYTES = 100;

  final AtomicInteger attempts = new AtomicInteger();
  volatile boolean refuses;

  private final ByteArrayOutputStream traffic = new ByteArrayOutputStream();
  private final AtomicBoolean losesReply = new AtomicBoolean();

  /** The connection breaks as the next reply arrives. */
  void loseNextReply() {
    losesReply.set(true);
  }

  String traffic() {
    return traffic.toString(ISO_8859_1);
  }

  @Override
  public PeerSocket connect(URI address, UUID node) throws IOException {
    attempts.incrementAndGet();
    if (refuses) {
      throw new ConnectException("Refused by the test");
    }
    PeerSocket real = new TcpNetwork().connect(address, node);
    var in =
        new FilterInputStream(real.in()) {
          @Override
          public int read(byte[] bytes, int offset, int length) throws IOException {
            int read = readWithoutTimeLimit(in, bytes, offset, length);
            if (read >= MIN_REPLY_BYTES && losesReply.getAndSet(false)) {
              throw new IOException("Lost by the test");
            }
            traffic.write(bytes, offset, Math.max(0, read));
            return read;
          }
        };
    var out =
        new FilterOutputStream(real.out()) {
          @Override
          public void write(byte[] bytes, int offset, int length) throws IOException {
            traffic.write(bytes, offset, length);
            out.write(bytes, offset, length);
          }
        };
    return new PeerSocket(in, out, real.closer());
  }

  /** A pause of the test's process must not break the connection. */
  private static int readWithoutTimeLimit(InputStream in, byte[] bytes, int offset, int length)
      throws IOException {
    try {
      return in.read(bytes, offset, length);
    } catch (SocketTimeoutException paused) {
      return readWithoutTimeLimit(in, bytes, offset, length);
    }
  }
}
