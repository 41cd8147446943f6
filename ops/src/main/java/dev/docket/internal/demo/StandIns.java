package dev.docket.internal.demo;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.docket.internal.blueprint.source.ParsedSource;
import dev.docket.internal.json.Json;
import dev.docket.source.ProgramSource;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.ToIntFunction;
import org.subethamail.smtp.server.SMTPServer;
import tools.jackson.databind.JsonNode;

/** A mail server and a webhook receiver on loopback, and the page that shows what they got. */
final class StandIns implements AutoCloseable {
  private static final InetAddress HOST = InetAddress.getLoopbackAddress();
  private static final String WEBHOOKS = "/webhooks/";
  private static final int MAX_WEBHOOK_BYTES = 8 << 20;

  /** Every target's signing secret, for webhooks in both directions. */
  static final String SECRET = "whsec_dGhlIGRlbW8ncyB3ZWJob29rIGtleSwgbm8gc2VjcmV0";

  private final Inbox inbox = new Inbox();
  private final String inboxPath = "/" + UUID.randomUUID() + "/";
  private final ToIntFunction<JsonNode> webhookStatus;
  private final HttpServer web;
  private final SMTPServer mail;

  StandIns(ToIntFunction<JsonNode> webhookStatus) throws IOException {
    this.webhookStatus = webhookStatus;
    web = HttpServer.create(new InetSocketAddress(HOST, 0), 0);
    web.createContext(WEBHOOKS, this::receiveWebhook);
    web.createContext(inboxPath, new InboxPages(inbox));
    mail =
        SMTPServer.port(0)
            .bindAddress(HOST)
            .hostName("localhost")
            .insertReceivedHeaders(false)
            .maxConnections(64)
            .messageHandlerFactory(context -> new MailReceiver(inbox))
            .build();
    mail.start();
    web.start();
  }

  /** Its path cannot be guessed, so no other site or user of this machine reads it. */
  String inboxUrl() {
    return url(inboxPath);
  }

  /** Settings for each target that the program names. Objects are written below the folder. */
  Map<String, String> settings(ProgramSource program, Path folder) {
    Map<String, String> settings = new HashMap<>();
    for (JsonNode user : ParsedSource.of(program).root().toJson().findParents("target")) {
      String target = user.path("target").stringValue(null);
      if (target != null) {
        settingsFor(user.path("adapter").asString(""), target, folder)
            .forEach((key, value) -> settings.put("docket.targets." + target + "." + key, value));
      }
    }
    return settings;
  }

  private Map<String, String> settingsFor(String adapter, String target, Path folder) {
    return switch (adapter) {
      case "email@1" ->
          Map.of(
              "host",
              HOST.getHostAddress(),
              "port",
              Integer.toString(mail.getPortAllocated()),
              "security",
              "none",
              "from",
              "demo@example.com");
      case "webhook@1" -> Map.of("url", url(WEBHOOKS + target), "secret", SECRET);
      case "object@1" -> Map.of("folder", folder.resolve("objects").resolve(target).toString());
      default -> Map.of("secret", SECRET);
    };
  }

  private String url(String path) {
    return "http://" + HOST.getHostName() + ":" + web.getAddress().getPort() + path;
  }

  private void receiveWebhook(HttpExchange exchange) throws IOException {
    try (exchange) {
      JsonNode body = Json.MAPPER.readTree(exchange.getRequestBody().readNBytes(MAX_WEBHOOK_BYTES));
      inbox.add(
          new Inbox.Message(
              UUID.randomUUID().toString(),
              "webhook",
              Instant.now().truncatedTo(ChronoUnit.SECONDS),
              List.of(exchange.getRequestURI().getPath().substring(WEBHOOKS.length())),
              body.path("type").asString(""),
              body.toPrettyString(),
              null,
              List.of()));
      exchange.sendResponseHeaders(webhookStatus.applyAsInt(body), -1);
    }
  }

  @Override
  public void close() {
    web.stop(0);
    mail.stop();
  }
}
