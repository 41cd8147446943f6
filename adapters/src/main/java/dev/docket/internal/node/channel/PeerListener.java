package dev.docket.internal.node.channel;

import dev.docket.internal.support.Threads;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A port for other nodes alone, for a node that has no HTTP server. */
public final class PeerListener implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(PeerListener.class);
  private static final int MAX_CONNECTIONS = 512;
  private static final int SILENCE_LIMIT_MS = 10_000;
  private static final long FAULT_PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

  private final ServerSocket port = new ServerSocket();
  private final Semaphore connections = new Semaphore(MAX_CONNECTIONS);
  private final PeerAcceptor acceptor;

  public PeerListener(InetSocketAddress address, PeerAcceptor acceptor) throws IOException {
    this.acceptor = acceptor;
    try {
      port.bind(address);
    } catch (IOException failure) {
      port.close();
      throw failure;
    }
    Threads.named("docket-peer-listener").newThread(this::acceptAll).start();
  }

  public int port() {
    return port.getLocalPort();
  }

  private void acceptAll() {
    while (!port.isClosed()) {
      try {
        Socket socket = port.accept();
        if (connections.tryAcquire()) {
          Threads.named("docket-peer-in").newThread(() -> serve(socket)).start();
        } else {
          socket.close();
        }
      } catch (IOException failure) {
        LOG.debug("No connection was accepted", failure);
        LockSupport.parkNanos(FAULT_PAUSE_NANOS);
      }
    }
  }

  private void serve(Socket accepted) {
    try (accepted) {
      accepted.setTcpNoDelay(true);
      accepted.setSoTimeout(SILENCE_LIMIT_MS);
      PeerSocket socket = PeerSocket.of(accepted);
      Optional<Consumer<PeerSocket>> receiver =
          HttpUpgrade.readRequest(socket).flatMap(acceptor::receiver);
      if (receiver.isPresent()) {
        HttpUpgrade.accept(socket);
        receiver.get().accept(socket);
      } else {
        HttpUpgrade.refuse(socket);
      }
    } catch (IOException failure) {
      LOG.debug("A connection ended before its upgrade", failure);
    } finally {
      connections.release();
    }
  }

  @Override
  public void close() {
    try {
      port.close();
    } catch (IOException failure) {
      LOG.debug("The port did not close cleanly", failure);
    }
  }
}
