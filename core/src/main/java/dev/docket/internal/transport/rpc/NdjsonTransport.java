package dev.docket.internal.transport.rpc;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.docket.internal.json.Json;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * A JSON-RPC connection over a pair of streams, with one message on each line. Each request is
 * answered before the next is read, so a script's lines take effect in order and never reach the
 * limit on open requests.
 */
public final class NdjsonTransport {
  private static final String BYTE_ORDER_MARK = "\uFEFF";

  private NdjsonTransport() {}

  /**
   * Serves until the input ends, and then sends the subscriptions' remaining events.
   *
   * @throws CharacterCodingException at a line that is not UTF-8, which ends the connection
   * @throws IOException if either stream fails
   */
  public static void serve(
      InputStream in, OutputStream out, Function<RpcPeer, RpcConnection> connect)
      throws IOException {
    ExecutorService writer = Executors.newSingleThreadExecutor();
    try (RpcConnection connection =
        connect.apply(message -> CompletableFuture.runAsync(() -> write(message, out), writer))) {
      var input = new BufferedInputStream(in);
      boolean first = true;
      for (byte[] line = readLine(input); line != null; line = readLine(input)) {
        connection.receive(parse(line, first)).join();
        requireOpen(connection);
        first = false;
      }
      connection.flush().join();
      requireOpen(connection);
    } finally {
      writer.shutdown();
    }
  }

  private static void requireOpen(RpcConnection connection) throws IOException {
    if (connection.isClosed()) {
      throw new IOException("the output was closed");
    }
  }

  /** Truncates an overlong line, keeping just enough bytes to show that it is over the limit. */
  @SuppressWarnings("ReturnsNullCollection")
  private static byte @Nullable [] readLine(InputStream in) throws IOException {
    var line = new ByteArrayOutputStream();
    int next = in.read();
    if (next < 0) {
      return null;
    }
    for (; next >= 0 && next != '\n'; next = in.read()) {
      if (line.size() < RpcMessage.MAX_BYTES + 2) {
        line.write(next);
      }
    }
    return line.toByteArray();
  }

  private static RpcMessage parse(byte[] line, boolean first) throws CharacterCodingException {
    int length = line.length > 0 && line[line.length - 1] == '\r' ? line.length - 1 : line.length;
    if (length > RpcMessage.MAX_BYTES) {
      return new RpcMessage.Invalid(RpcError.PARSE_ERROR);
    }
    String text = UTF_8.newDecoder().decode(ByteBuffer.wrap(line, 0, length)).toString();
    return RpcMessage.parse(first && text.startsWith(BYTE_ORDER_MARK) ? text.substring(1) : text);
  }

  private static void write(JsonNode message, OutputStream out) {
    try {
      out.write((Json.text(message) + "\n").getBytes(UTF_8));
      out.flush();
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }
}
