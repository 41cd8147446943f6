package dev.docket.internal.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(60)
class SlowClientTest {
  @TempDir Path data;

  @Test
  void oneThatTricklesHeadersOrARefusedBodyIsCutOff() throws IOException {
    try (Server server =
        Server.startIsolated(
            Map.of(
                "docket.data",
                data.toString(),
                "server.port",
                "0",
                "server.tomcat.connection-timeout",
                "1s"))) {
      assertThat(
              Stream.of(
                      "GET /health HTTP/1.1\r\nHost: a",
                      "POST /query HTTP/1.1\r\nHost: a\r\nContent-Length: 100000\r\n\r\n")
                  .parallel()
                  .map(start -> isCutOff(server, start)))
          .containsOnly(true);
    }
  }

  private static boolean isCutOff(Server server, String start) {
    try (var socket = new Socket("127.0.0.1", URI.create(server.url()).getPort())) {
      socket.getOutputStream().write(start.getBytes(UTF_8));
      for (int sent = 0; sent < 300; sent++) {
        LockSupport.parkNanos(100_000_000);
        socket.getOutputStream().write('a');
      }
      return false;
    } catch (IOException closed) {
      return true;
    }
  }
}
