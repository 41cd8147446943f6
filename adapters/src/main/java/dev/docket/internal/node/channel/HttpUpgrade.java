package dev.docket.internal.node.channel;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.ProtocolException;
import java.net.URI;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The HTTP exchange that opens a connection between nodes, so that they need no port besides their
 * server's. The path names the node, whose id only those who read the database know.
 */
public final class HttpUpgrade {
  public static final String PROTOCOL = "docket-peer";
  public static final String PATH = "/peers/";

  private static final int MAX_HEAD_BYTES = 8 << 10;
  private static final String UPGRADE = "Connection: Upgrade\r\nUpgrade: " + PROTOCOL + "\r\n\r\n";
  private static final Pattern REQUEST = Pattern.compile("GET \\S*" + PATH + "(\\S+) HTTP/1\\.1");
  private static final Pattern STATUS = Pattern.compile("HTTP/1\\.[01] (\\d{3})");

  private HttpUpgrade() {}

  /** The calling side. It throws unless the other switches protocols. */
  static void request(PeerSocket socket, URI address, UUID node) throws IOException {
    String target = address.getRawPath().replaceFirst("/$", "") + PATH + node;
    write(
        socket.out(),
        "GET " + target + " HTTP/1.1\r\nHost: " + address.getRawAuthority() + "\r\n" + UPGRADE);
    Matcher status = STATUS.matcher(readHead(socket.in()));
    if (!status.lookingAt()) {
      throw new ProtocolException("The answer is not HTTP");
    }
    if (!status.group(1).equals("101")) {
      throw new ProtocolException("The answer has status " + status.group(1));
    }
  }

  /** The id that a request names, or empty if it asks for something else. */
  static Optional<String> readRequest(PeerSocket socket) throws IOException {
    Matcher request = REQUEST.matcher(readHead(socket.in()));
    return request.lookingAt() ? Optional.of(request.group(1)) : Optional.empty();
  }

  static void accept(PeerSocket socket) throws IOException {
    write(socket.out(), "HTTP/1.1 101 Switching Protocols\r\n" + UPGRADE);
  }

  static void refuse(PeerSocket socket) throws IOException {
    write(socket.out(), "HTTP/1.1 404 Not Found\r\nConnection: close\r\nContent-Length: 0\r\n\r\n");
  }

  private static void write(OutputStream out, String head) throws IOException {
    out.write(head.getBytes(ISO_8859_1));
    out.flush();
  }

  /** Reads singly, since what follows belongs to the next protocol. */
  private static String readHead(InputStream in) throws IOException {
    var head = new StringBuilder();
    while (head.indexOf("\r\n\r\n", head.length() - 4) < 0) {
      int next = in.read();
      if (next < 0) {
        throw new EOFException("The connection was closed");
      }
      if (head.append((char) next).length() > MAX_HEAD_BYTES) {
        throw new ProtocolException("The headers are too long");
      }
    }
    return head.toString();
  }
}
