package dev.docket.internal.demo;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.docket.internal.json.Json;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Map;

/** The shipping sample's webhook target, on loopback. It turns down what is too heavy. */
final class CarrierWebhook implements AutoCloseable {
  private static final int MAX_WEIGHT_KG = 5_000;
  private static final int MAX_BODY_BYTES = 64 * 1024;

  private final HttpServer server;

  CarrierWebhook() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/", CarrierWebhook::answer);
    server.start();
  }

  /**
   * The settings that point the target here. This server checks no signature, so any secret will
   * do.
   */
  Map<String, String> settings() {
    return Map.of(
        "docket.targets.carrier.url",
        "http://localhost:" + server.getAddress().getPort(),
        "docket.targets.carrier.secret",
        "whsec_dGhlIGRlbW8ncyBjYXJyaWVyIGtleSwgbm8gc2VjcmV0");
  }

  private static void answer(HttpExchange exchange) throws IOException {
    try (exchange) {
      var offer = Json.MAPPER.readTree(exchange.getRequestBody().readNBytes(MAX_BODY_BYTES));
      boolean fits = offer.at("/data/weightKg").asDouble() <= MAX_WEIGHT_KG;
      exchange.sendResponseHeaders(fits ? 204 : 422, -1);
    }
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
