package dev.docket.internal.store;

import dev.docket.internal.support.Threads;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Carries connections to the tests' PostgreSQL, and can fall silent part of the way through,
 * closing nothing.
 */
final class TcpRelay implements AutoCloseable {
  private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
  private final List<Socket> sockets = new CopyOnWriteArrayList<>();
  private final List<AtomicLong> toServer = new CopyOnWriteArrayList<>();
  private final List<AtomicLong> toClient = new CopyOnWriteArrayList<>();
  private final URI server;

  TcpRelay(String jdbcUrl) throws IOException {
    server = URI.create(jdbcUrl.substring("jdbc:".length()));
    background(
        () -> {
          while (true) {
            Socket near = listener.accept();
            var far = new Socket(server.getHost(), server.getPort());
            sockets.addAll(List.of(near, far));
            carry(near, far, toServer);
            carry(far, near, toClient);
          }
        });
  }

  String url() {
    return "jdbc:postgresql://127.0.0.1:"
        + listener.getLocalPort()
        + server.getRawPath()
        + "?"
        + server.getRawQuery();
  }

  /** Each connection that is open now carries about this many more bytes in each direction. */
  void stallAfter(long bytesToServer, long bytesToClient) {
    toServer.forEach(allowance -> allowance.set(bytesToServer));
    toClient.forEach(allowance -> allowance.set(bytesToClient));
  }

  private void carry(Socket from, Socket to, List<AtomicLong> allowances) throws IOException {
    var allowance = new AtomicLong(Long.MAX_VALUE);
    allowances.add(allowance);
    to.setTcpNoDelay(true);
    background(
        () -> {
          byte[] buffer = new byte[4_096];
          for (int read;
              (read = from.getInputStream().read(buffer)) > 0
                  && allowance.addAndGet(-read) >= 0; ) {
            to.getOutputStream().write(buffer, 0, read);
          }
          return null;
        });
  }

  /** The work ends with an exception when its socket is closed. */
  static void background(Callable<?> work) {
    Threads.named("relay").newThread(new FutureTask<>(work)).start();
  }

  @Override
  public void close() throws IOException {
    listener.close();
    for (Socket socket : sockets) {
      socket.close();
    }
  }
}
