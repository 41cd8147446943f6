package dev.docket.internal.node.channel;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.Socket;

/**
 * An open connection to something that claims to be a node.
 *
 * @param closer may be called on any thread, and must not block
 */
public record PeerSocket(InputStream in, OutputStream out, Closeable closer) {
  static PeerSocket of(Socket socket) throws IOException {
    return new PeerSocket(socket.getInputStream(), socket.getOutputStream(), socket);
  }
}
