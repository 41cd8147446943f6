package dev.docket.cli;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.docket.json.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.HashMap;
import java.util.Map;
import java.util.function.ToIntFunction;

/** Passes JSON requests on to a server, but for those that the test gives a status other than 0. */
final class Relay implements AutoCloseable {
  private final String target;
  private final ToIntFunction<Request> status;
  private final Map<String, Integer> counts = new HashMap<>();
  private final HttpServer server;

  /** The {@code number} counts requests to the same path, from 1. */
  record Request(String path, int number) {
    boolean isExecute(int which) {
      return path.equals("/actions/execute") && number == which;
    }
  }

  Relay(String target, ToIntFunction<Request> status) {
    this.target = target;
    this.status = status;
    try {
      server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
    server.createContext("/", this::answer);
    server.start();
  }

  String url() {
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  private void answer(HttpExchange exchange) throws IOException {
    String path = exchange.getRequestURI().getPath();
    byte[] sent = exchange.getRequestBody().readAllBytes();
    int own = status.applyAsInt(new Request(path, counts.merge(path, 1, Integer::sum)));
    String token = exchange.getRequestHeaders().getFirst("Authorization").replace("Bearer ", "");
    Client.Reply reply =
        own != 0
            ? new Client.Reply(own, Json.object())
            : new Client(target, token)
                .send(
                    exchange.getRequestMethod(),
                    path,
                    sent.length == 0 ? null : Json.MAPPER.readTree(sent));
    byte[] body = Json.bytes(reply.body());
    exchange.sendResponseHeaders(reply.status(), body.length);
    exchange.getResponseBody().write(body);
    exchange.close();
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
