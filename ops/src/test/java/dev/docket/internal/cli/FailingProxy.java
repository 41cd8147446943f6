package dev.docket.internal.cli;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.docket.internal.cli.connection.ServerClient;
import dev.docket.internal.json.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.HashMap;
import java.util.Map;
import java.util.function.ToIntFunction;

/** Passes JSON requests on to a server, but for those that the test gives a status other than 0. */
public final class FailingProxy implements AutoCloseable {
  private final String target;
  private final ToIntFunction<Request> status;
  private final Map<String, Integer> counts = new HashMap<>();
  private final HttpServer server;

  /** The {@code number} counts requests to the same path, from 1. */
  public record Request(String path, int number) {
    public boolean isExecute(int which) {
      return path.equals("/actions/execute") && number == which;
    }
  }

  FailingProxy(String target, ToIntFunction<Request> status) {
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

  public String url() {
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  private void answer(HttpExchange exchange) throws IOException {
    String path = exchange.getRequestURI().getPath();
    byte[] sent = exchange.getRequestBody().readAllBytes();
    int own = status.applyAsInt(new Request(path, counts.merge(path, 1, Integer::sum)));
    String token = exchange.getRequestHeaders().getFirst("Authorization").replace("Bearer ", "");
    ServerClient.Reply reply =
        own != 0
            ? new ServerClient.Reply(own, Json.object())
            : new ServerClient(target, token)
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
