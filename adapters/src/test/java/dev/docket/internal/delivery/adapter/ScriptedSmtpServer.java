package dev.docket.internal.delivery.adapter;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;

/** An SMTP server on loopback that refuses what a test tells it to. */
final class ScriptedSmtpServer implements AutoCloseable {
  /** Codes by sender or recipient, and under "." for the end of a message. The rest get 250. */
  final Map<String, Integer> refusals = new ConcurrentHashMap<>();

  /** The recipient of each copy that it took. */
  final List<String> copies = new CopyOnWriteArrayList<>();

  private final ServerSocket listener = new ServerSocket(0, 8, InetAddress.getLoopbackAddress());

  ScriptedSmtpServer() throws IOException {
    new Thread(this::serve).start();
  }

  int port() {
    return listener.getLocalPort();
  }

  private void serve() {
    while (!listener.isClosed()) {
      try (Socket client = listener.accept()) {
        converse(
            new BufferedReader(new InputStreamReader(client.getInputStream(), US_ASCII)),
            new PrintStream(client.getOutputStream(), true, US_ASCII));
      } catch (IOException closed) {
        // The client hung up, or the test is over.
      }
    }
  }

  private void converse(BufferedReader in, PrintStream out) throws IOException {
    List<String> accepted = new ArrayList<>();
    out.print("220 ready\r\n");
    for (String line = in.readLine(); line != null; line = in.readLine()) {
      String subject = line.replaceFirst(".*<(.*)>.*", "$1");
      if (line.equals("DATA")) {
        out.print("354 go on\r\n");
        subject = in.lines().filter("."::equals).findFirst().orElse("");
      }
      int code = refusals.getOrDefault(subject, 250);
      if (code == 250 && line.startsWith("RCPT")) {
        accepted.add(subject);
      } else if (code == 250 && subject.equals(".")) {
        copies.addAll(accepted);
      }
      out.print(code + " for " + subject + "\r\n");
    }
  }

  @Override
  public void close() throws IOException {
    listener.close();
  }
}
