package dev.docket.bench;

import static java.nio.channels.SelectionKey.OP_READ;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.Supplier;

/**
 * HTTP/1.1 over kept-alive sockets, with one write and mostly one read for each request. It shares
 * the server's cores, where the JDK's clients cost about as much as the server's side does.
 */
final class LightHttpClient implements AutoCloseable {
  /** Well before the server would close it. */
  private static final Duration MAX_IDLE = Duration.ofSeconds(15);

  private static final String LENGTH = "Content-Length: ";

  private final InetSocketAddress address;
  private final String headers;
  private final Deque<Connection> idle = new ConcurrentLinkedDeque<>();

  LightHttpClient(String url, String token) {
    URI server = URI.create(url);
    address = new InetSocketAddress(server.getHost(), server.getPort());
    headers =
        """
         HTTP/1.1\r
        Host: %s\r
        Authorization: Bearer %s\r
        Content-Type: application/json\r
        """
            .formatted(server.getAuthority(), token);
  }

  /** Returns the answer's body, and throws unless its status is 200. */
  byte[] send(String method, String target, String json) throws IOException {
    Connection connection = take();
    try {
      connection.write(request(method, target, json));
      byte[] answer = connection.readAnswer();
      idle.addLast(connection);
      return answer;
    } catch (IOException failure) {
      connection.socket.close();
      throw failure;
    }
  }

  /**
   * Gives each sender a connection, and posts its next body whenever the last is answered, until it
   * gives null. It all runs on this thread.
   */
  void postEach(String target, List<Supplier<String>> senders) throws IOException {
    List<Connection> used = new ArrayList<>();
    try (Selector selector = Selector.open()) {
      int waiting = 0;
      for (Supplier<String> sender : senders) {
        Connection connection = take();
        used.add(connection);
        connection.sender = sender;
        connection.socket.configureBlocking(false).register(selector, OP_READ, connection);
        waiting += postNext(connection, target) ? 1 : 0;
      }
      while (waiting > 0) {
        selector.select();
        for (SelectionKey ready : selector.selectedKeys()) {
          var connection = (Connection) ready.attachment();
          connection.readAnswer();
          waiting -= postNext(connection, target) ? 0 : 1;
        }
        selector.selectedKeys().clear();
      }
    }
    for (Connection connection : used) {
      connection.socket.configureBlocking(true);
      idle.addLast(connection);
    }
  }

  private boolean postNext(Connection connection, String target) throws IOException {
    String json = connection.sender.get();
    if (json != null) {
      connection.write(request("POST", target, json));
    }
    return json != null;
  }

  private ByteBuffer request(String method, String target, String json) {
    byte[] body = json.getBytes(UTF_8);
    byte[] head =
        (method + " " + target + headers + LENGTH + body.length + "\r\n\r\n").getBytes(ISO_8859_1);
    return ByteBuffer.allocate(head.length + body.length).put(head).put(body).flip();
  }

  private Connection take() throws IOException {
    for (Connection last = idle.pollLast(); last != null; last = idle.pollLast()) {
      if (System.nanoTime() - last.usedNanos < MAX_IDLE.toNanos()) {
        return last;
      }
      last.socket.close();
    }
    return new Connection(SocketChannel.open(address));
  }

  @Override
  public void close() {
    try {
      for (Connection connection : idle) {
        connection.socket.close();
      }
    } catch (IOException failure) {
      throw new IllegalStateException(failure);
    }
  }

  private static final class Connection {
    final SocketChannel socket;
    final ByteBuffer in = ByteBuffer.allocate(16 << 10).flip();
    long usedNanos;
    Supplier<String> sender;

    Connection(SocketChannel socket) {
      this.socket = socket;
    }

    void write(ByteBuffer request) throws IOException {
      usedNanos = System.nanoTime();
      while (request.hasRemaining()) {
        socket.write(request);
      }
    }

    byte[] readAnswer() throws IOException {
      String status = line();
      int length = -1;
      for (String header = line(); !header.isEmpty(); header = line()) {
        if (header.startsWith(LENGTH)) {
          length = Integer.parseInt(header.substring(LENGTH.length()));
        }
      }
      byte[] body = length < 0 ? chunks() : bytes(length);
      if (!status.startsWith("HTTP/1.1 200")) {
        throw new IOException(status + new String(body, UTF_8));
      }
      return body;
    }

    private byte[] chunks() throws IOException {
      var body = new ByteArrayOutputStream();
      for (int length = -1; length != 0; line()) {
        length = Integer.parseInt(line(), 16);
        body.writeBytes(bytes(length));
      }
      return body.toByteArray();
    }

    private byte[] bytes(int length) throws IOException {
      byte[] bytes = new byte[length];
      for (int done = 0; done < length; ) {
        if (!in.hasRemaining()) {
          fill();
        }
        int count = Math.min(length - done, in.remaining());
        in.get(bytes, done, count);
        done += count;
      }
      return bytes;
    }

    private String line() throws IOException {
      while (true) {
        for (int start = in.position(), end = start; end < in.limit(); end++) {
          if (in.array()[end] == '\n') {
            in.position(end + 1);
            return new String(in.array(), start, end - 1 - start, ISO_8859_1);
          }
        }
        fill();
      }
    }

    private void fill() throws IOException {
      if (socket.read(in.compact()) < 0) {
        throw new EOFException("The answer broke off");
      }
      in.flip();
    }
  }
}
