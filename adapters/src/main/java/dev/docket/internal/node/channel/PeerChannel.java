package dev.docket.internal.node.channel;

import dev.docket.internal.node.WriterLease;
import dev.docket.internal.node.channel.PeerMessage.Kind;
import dev.docket.internal.support.Threads;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.ProtocolException;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Messages to and from a node that has proved its id. A thread of its own writes all that are
 * waiting at once, so a peer that stops reading blocks no sender.
 */
public final class PeerChannel implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(PeerChannel.class);
  private static final long MAX_BACKLOG_BYTES = Runtime.getRuntime().maxMemory() / 8;
  private static final int BYTES_PER_MESSAGE = 100;
  private static final PeerMessage PING = PeerMessage.empty(Kind.PING, 0);
  private static final Kind[] KINDS = Kind.values();

  private final PeerSocket socket;
  private final BlockingQueue<PeerMessage> backlog = new LinkedBlockingQueue<>();
  private final AtomicLong backlogBytes = new AtomicLong();
  private volatile boolean closed;

  PeerChannel(PeerSocket sealed) {
    socket = sealed;
  }

  public boolean isClosed() {
    return closed;
  }

  /** Never blocks. A message that is too large, or has no room, closes the channel. */
  public void send(PeerMessage message) {
    if (message.body().length > PeerMessage.MAX_BODY_BYTES
        || backlogBytes.getAndAdd(weight(message)) > MAX_BACKLOG_BYTES) {
      close();
    } else if (!closed) {
      backlog.add(message);
    }
  }

  /**
   * Gives the receiver each message until the channel ends.
   *
   * @param afterBurst runs when the messages that arrived together have been received
   */
  public void run(Consumer<PeerMessage> receiver, Runnable afterBurst) {
    Threads.named("docket-peer-out").newThread(this::writeAll).start();
    var in = new DataInputStream(socket.in());
    try {
      boolean received = false;
      for (PeerMessage next = read(in); !closed; next = read(in)) {
        if (next.kind() != Kind.PING) {
          receiver.accept(next);
          received = true;
        }
        if (received && in.available() == 0) {
          afterBurst.run();
          received = false;
        }
      }
    } catch (IOException ended) {
      LOG.debug("A connection between nodes has ended", ended);
    } finally {
      close();
    }
  }

  private static PeerMessage read(DataInputStream in) throws IOException {
    int kind = in.readUnsignedByte();
    long id = in.readLong();
    int length = in.readInt();
    if (kind >= KINDS.length || length < 0 || length > PeerMessage.MAX_BODY_BYTES) {
      throw new ProtocolException(
          "A message of kind " + kind + " cannot have " + length + " bytes");
    }
    byte[] body = new byte[length];
    in.readFully(body);
    return new PeerMessage(KINDS[kind], id, body);
  }

  private void writeAll() {
    var out = new DataOutputStream(socket.out());
    try {
      while (!closed) {
        PeerMessage next = backlog.poll(WriterLease.HEARTBEAT.toNanos(), TimeUnit.NANOSECONDS);
        if (next == null) {
          write(out, PING);
        }
        for (; next != null; next = backlog.poll()) {
          write(out, next);
          backlogBytes.addAndGet(-weight(next));
        }
        out.flush();
      }
    } catch (IOException | InterruptedException | IllegalStateException ended) {
      // A servlet's stream throws the last of these once it is closed.
      LOG.debug("A connection between nodes takes no more", ended);
    } finally {
      close();
    }
  }

  @SuppressWarnings("EnumOrdinal") // The kinds' order is part of the protocol.
  private static void write(DataOutputStream out, PeerMessage message) throws IOException {
    out.writeByte(message.kind().ordinal());
    out.writeLong(message.id());
    out.writeInt(message.body().length);
    out.write(message.body());
  }

  private static long weight(PeerMessage message) {
    return BYTES_PER_MESSAGE + (long) message.body().length;
  }

  /** Drops what has not been written. */
  @Override
  public void close() {
    closed = true;
    backlog.clear();
    try {
      socket.closer().close();
    } catch (IOException failure) {
      LOG.debug("A connection between nodes did not close cleanly", failure);
    }
  }
}
