package dev.docket.faults;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.docket.internal.json.Json;
import dev.docket.simulation.checker.History.Attempt;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import tools.jackson.databind.JsonNode;

/** A receiver of webhooks on loopback. It accepts most, defers some and rejects a few. */
final class RecordingReceiver {
  private final HttpServer server =
      HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
  private final List<Attempt> attempts = new CopyOnWriteArrayList<>();
  private final Random random = new Random();

  RecordingReceiver() throws IOException {
    server.createContext("/", this::receive);
    server.start();
  }

  String url() {
    return "http://127.0.0.1:" + server.getAddress().getPort() + "/";
  }

  List<Attempt> attempts() {
    return List.copyOf(attempts);
  }

  private void receive(HttpExchange exchange) throws IOException {
    try (exchange) {
      JsonNode event = Json.parse(new String(exchange.getRequestBody().readAllBytes(), UTF_8));
      int roll = random.nextInt(10);
      attempts.add(
          new Attempt(
              event.path("tenant").asString(),
              event.at("/data/slip").asString(),
              event.path("id").asString(),
              roll > 1));
      exchange.sendResponseHeaders(roll == 0 ? 503 : roll == 1 ? 422 : 204, -1);
    }
  }
}
