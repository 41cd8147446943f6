package dev.docket.simulation;

import dev.docket.internal.node.channel.PeerNetwork;
import dev.docket.internal.node.channel.PeerSocket;
import dev.docket.internal.support.Threads;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.net.ConnectException;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

/** Connections between nodes, in memory. As with TCP, bytes arrive in order until one fails. */
final class SimulatedNetwork {
  private static final ByteBuffer END = ByteBuffer.allocate(0);

  private final Map<URI, SimulatedNode> nodes = new ConcurrentHashMap<>();

  void listen(URI address, SimulatedNode node) {
    nodes.put(address, node);
  }

  /** The network as the node with these faults sees it. */
  PeerNetwork from(FaultInjector caller) {
    return (address, id) -> {
      SimulatedNode target = nodes.get(address);
      if (target == null || caller.isDead() || target.injector.isDead()) {
        throw new ConnectException("Connection refused");
      }
      var link = new Link(caller, target.injector);
      Runnable serve =
          () -> {
            target.serve(id, new PeerSocket(link.forth, link.back.sender, link::close));
            link.close();
          };
      Threads.named("peer").newThread(serve).start();
      return new PeerSocket(link.back, link.forth.sender, link::close);
    };
  }

  private static final class Link {
    final Pipe forth;
    final Pipe back;
    private volatile boolean closed;

    /** A partition has swallowed something, so nothing more arrives, not even the end. */
    private volatile boolean silent;

    Link(FaultInjector caller, FaultInjector target) {
      forth = new Pipe(caller, target);
      back = new Pipe(target, caller);
    }

    void close() {
      closed = true;
      forth.chunks.add(END);
      back.chunks.add(END);
    }

    /** One direction. */
    private final class Pipe extends InputStream {
      final BlockingQueue<ByteBuffer> chunks = new LinkedBlockingQueue<>();
      final OutputStream sender =
          new OutputStream() {
            @Override
            public void write(int one) throws IOException {
              send(new byte[] {(byte) one});
            }

            @Override
            public void write(byte[] bytes, int offset, int length) throws IOException {
              send(Arrays.copyOfRange(bytes, offset, offset + length));
            }
          };

      private final FaultInjector from;
      private final FaultInjector to;
      private ByteBuffer current = ByteBuffer.allocate(0);

      Pipe(FaultInjector from, FaultInjector to) {
        this.from = from;
        this.to = to;
      }

      private void send(byte[] bytes) throws IOException {
        from.delay();
        silent |= from.isCutOffFromPeers() || to.isCutOffFromPeers();
        InjectedFault fault = from.due(InjectedFault.Point.MESSAGE);
        if (!closed && !silent && !from.isDead() && (fault == null || fault.after())) {
          chunks.add(ByteBuffer.wrap(bytes));
        }
        if (closed || fault != null || from.isDead() || to.isDead()) {
          Link.this.close();
          throw new SocketException("Connection reset");
        }
      }

      @Override
      public int read() throws IOException {
        return fill() ? current.get() & 0xff : -1;
      }

      @Override
      public int read(byte[] bytes, int offset, int length) throws IOException {
        if (!fill()) {
          return -1;
        }
        int count = Math.min(length, current.remaining());
        current.get(bytes, offset, count);
        return count;
      }

      @Override
      public int available() {
        return current.remaining();
      }

      private boolean fill() throws IOException {
        try {
          while (current != END && !current.hasRemaining()) {
            ByteBuffer next =
                chunks.poll(PeerNetwork.SILENCE_LIMIT.toNanos(), TimeUnit.NANOSECONDS);
            if (next == null) {
              throw new SocketTimeoutException("Read timed out");
            }
            current = next;
          }
        } catch (InterruptedException interrupted) {
          throw new InterruptedIOException();
        }
        return current != END;
      }
    }
  }
}
