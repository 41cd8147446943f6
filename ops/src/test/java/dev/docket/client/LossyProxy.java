package dev.docket.client;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;

/** Passes each connection on to the test's server, and spoils the first few as a script says. */
final class LossyProxy implements AutoCloseable {
  enum Fault {
    /** The server answers, and the connection closes in place of that answer. */
    DROP_ANSWER,
    /** The connection closes one byte short of the answer's end. */
    CUT_ANSWER,
    /** The answer's last byte never comes. */
    STALL_ANSWER,
    /** The server answers, and the client hears nothing. */
    WITHHOLD_ANSWER,
    /** The server answers, and the client gets a gateway's 504. */
    GATEWAY_TIMEOUT,
    /** The server gets nothing, and the client is told to come back in an hour. */
    BUSY_FOR_AN_HOUR,
    /** The server gets nothing, and the client is told to come back. */
    BUSY
  }

  final AtomicInteger connections = new AtomicInteger();
  private final Queue<Fault> script;
  private final Queue<Socket> open = new ConcurrentLinkedQueue<>();
  private final ServerSocket listener = new ServerSocket(0, 0, InetAddress.getLoopbackAddress());

  private interface Work {
    void run() throws IOException;
  }

  LossyProxy(Fault... script) throws IOException {
    this.script = new ConcurrentLinkedQueue<>(List.of(script));
    inBackground(
        () -> {
          while (true) {
            Socket client = listener.accept();
            connections.incrementAndGet();
            Fault fault = this.script.poll();
            inBackground(() -> serve(client, fault));
          }
        });
  }

  URI url() {
    return URI.create("http://127.0.0.1:" + listener.getLocalPort());
  }

  private void serve(Socket client, Fault fault) throws IOException {
    open.add(client);
    if (fault == Fault.BUSY || fault == Fault.BUSY_FOR_AN_HOUR) {
      answer(client, "429 Busy\r\nRetry-After: " + (fault == Fault.BUSY ? 0 : 3600));
      client.getInputStream().readAllBytes();
      return;
    }
    var server = new Socket(TillServer.URL.getHost(), TillServer.URL.getPort());
    open.add(server);
    inBackground(() -> client.getInputStream().transferTo(server.getOutputStream()));
    if (fault == null) {
      server.getInputStream().transferTo(client.getOutputStream());
      return;
    }
    byte[] answer = new byte[65_536];
    int length = server.getInputStream().read(answer);
    switch (fault) {
      case GATEWAY_TIMEOUT -> answer(client, "504 Gateway Timeout");
      case CUT_ANSWER, STALL_ANSWER -> client.getOutputStream().write(answer, 0, length - 1);
      default -> {}
    }
    if (fault != Fault.STALL_ANSWER && fault != Fault.WITHHOLD_ANSWER) {
      client.close();
    }
  }

  private static void answer(Socket client, String status) throws IOException {
    String head = "HTTP/1.1 " + status + "\r\nConnection: close\r\nContent-Length: 0\r\n\r\n";
    client.getOutputStream().write(head.getBytes(ISO_8859_1));
  }

  void breakConnections() {
    try {
      for (Socket socket; (socket = open.poll()) != null; ) {
        socket.close();
      }
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  private static void inBackground(Work work) {
    var thread =
        new Thread(
            () -> {
              try {
                work.run();
              } catch (IOException closed) {
                // Every connection ends so.
              }
            });
    thread.setDaemon(true);
    thread.start();
  }

  @Override
  public void close() throws IOException {
    listener.close();
    breakConnections();
  }
}
