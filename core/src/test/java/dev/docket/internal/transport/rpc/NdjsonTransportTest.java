package dev.docket.internal.transport.rpc;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.docket.internal.json.Json;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.CharacterCodingException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class NdjsonTransportTest {
  private final ByteArrayOutputStream out = new ByteArrayOutputStream();

  private static String call(int id) {
    return "{\"jsonrpc\":\"2.0\",\"id\":" + id + ",\"method\":\"m\"}";
  }

  private static String padded(String line, int bytes) {
    return line + " ".repeat(bytes - line.length());
  }

  private void serve(byte[] input, OutputStream output) throws IOException {
    NdjsonTransport.serve(
        new ByteArrayInputStream(input),
        output,
        peer ->
            new RpcConnection(
                (exchange, call) ->
                    CompletableFuture.supplyAsync(
                        () -> RpcResponse.result(call.id(), Json.object())),
                peer,
                RpcConnection.CancelPolicy.REFUSED));
  }

  private List<String> answers() {
    return out.toString(UTF_8)
        .lines()
        .map(Json::parse)
        .map(line -> line.at("/error/code").asString(line.get("id").toString()))
        .toList();
  }

  @Test
  void answersEveryLineInOrderHoweverItEnds() throws IOException {
    serve(("\uFEFF" + call(1) + "\r\n\n{\n" + call(1) + "\n" + call(2)).getBytes(UTF_8), out);
    assertThat(answers()).containsExactly("1", "-32700", "-32700", "1", "2");
  }

  @Test
  void skipsALineOverTheLimitAndCarriesOn() throws IOException {
    int limit = RpcMessage.MAX_BYTES;
    String lines =
        padded(call(1), limit)
            + "\r\n"
            + padded(call(2), limit + 1)
            + "\n"
            + padded(call(3), limit)
            + "\rxx\n"
            + call(4);
    serve(lines.getBytes(UTF_8), out);
    assertThat(answers()).containsExactly("1", "-32700", "-32700", "4");
  }

  @Test
  void endsAtALineThatIsNotText() {
    byte[] input = (call(1) + "\n\u00ff\n" + call(2)).getBytes(ISO_8859_1);
    assertThatThrownBy(() -> serve(input, out)).isInstanceOf(CharacterCodingException.class);
    assertThat(answers()).containsExactly("1");
  }

  @Test
  void endsWhenNobodyReadsTheAnswers() throws IOException {
    OutputStream closed = OutputStream.nullOutputStream();
    closed.close();
    assertThatThrownBy(() -> serve((call(1) + "\n" + call(2)).getBytes(UTF_8), closed))
        .hasMessage("the output was closed");
  }
}
