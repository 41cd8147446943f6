package dev.docket.internal.demo;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import dev.docket.internal.json.Json;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.springframework.core.io.ClassPathResource;
import org.springframework.http.ContentDisposition;
import org.springframework.http.HttpHeaders;
import org.springframework.web.util.HtmlUtils;

/**
 * Serves the inbox as a page and as JSON. A mail's HTML is shown in a sandbox that runs no script
 * and fetches nothing, and an attachment is only ever a download.
 */
record InboxPages(Inbox inbox) implements HttpHandler {
  private static final String HTML = "text/html; charset=utf-8";
  private static final String POLICY =
      "default-src 'none'; style-src 'unsafe-inline'; img-src data:; ";
  private static final String MAIL_POLICY = POLICY + "sandbox";
  private static final String MAIL = "html/";

  @Override
  public void handle(HttpExchange exchange) throws IOException {
    try (exchange) {
      String path =
          exchange
              .getRequestURI()
              .getPath()
              .substring(exchange.getHttpContext().getPath().length());
      Optional<String> html =
          path.startsWith(MAIL) ? inbox.html(path.substring(MAIL.length())) : Optional.empty();
      Optional<Inbox.Attachment> attachment = inbox.attachment(path);
      if (path.isEmpty()) {
        send(exchange, HTML, POLICY + "frame-src 'self'", page().getBytes(UTF_8));
      } else if (path.equals("messages.json")) {
        send(
            exchange,
            "application/json",
            MAIL_POLICY,
            Json.bytes(Map.of("messages", inbox.newestFirst())));
      } else if (html.isPresent()) {
        send(exchange, HTML, MAIL_POLICY, html.get().getBytes(UTF_8));
      } else if (attachment.isPresent()) {
        var download = ContentDisposition.attachment().filename(attachment.get().name(), UTF_8);
        exchange
            .getResponseHeaders()
            .set(HttpHeaders.CONTENT_DISPOSITION, download.build().toString());
        send(exchange, "application/octet-stream", MAIL_POLICY, attachment.get().content());
      } else {
        exchange.sendResponseHeaders(404, -1);
      }
    }
  }

  private String page() throws IOException {
    List<Inbox.Message> messages = inbox.newestFirst();
    String articles =
        messages.isEmpty()
            ? "<p>Nothing has arrived yet.</p>"
            : messages.stream().map(InboxPages::article).collect(Collectors.joining());
    return new ClassPathResource("inbox.html", InboxPages.class)
        .getContentAsString(UTF_8)
        .replace("<!-- messages -->", articles);
  }

  private static String article(Inbox.Message message) {
    var html =
        new StringBuilder(
            "<article><h2>%s</h2><p>%s to %s, at %s</p>"
                .formatted(
                    escape(message.subject()),
                    message.kind(),
                    escape(String.join(", ", message.to())),
                    message.receivedAt()));
    for (Inbox.Attachment each : message.attachments()) {
      html.append(
          "<p><a href=\"%s\">%s</a>, %d bytes</p>"
              .formatted(each.url(), escape(each.name()), each.bytes()));
    }
    String text = "<pre>" + escape(message.text()) + "</pre>";
    if (message.html() == null) {
      html.append(text);
    } else {
      html.append(
          "<iframe sandbox loading=\"lazy\" title=\"The mail\" src=\"%s\"></iframe>"
              .formatted(MAIL + message.id()));
      html.append("<details><summary>As text</summary>").append(text).append("</details>");
    }
    return html.append("</article>").toString();
  }

  private static String escape(String text) {
    return HtmlUtils.htmlEscape(text, UTF_8.name());
  }

  private static void send(HttpExchange exchange, String mediaType, String policy, byte[] body)
      throws IOException {
    var headers = exchange.getResponseHeaders();
    headers.set(HttpHeaders.CONTENT_TYPE, mediaType);
    headers.set(HttpHeaders.CACHE_CONTROL, "no-store");
    headers.set("Content-Security-Policy", policy);
    headers.set("Referrer-Policy", "no-referrer");
    headers.set("X-Content-Type-Options", "nosniff");
    exchange.sendResponseHeaders(200, body.length);
    exchange.getResponseBody().write(body);
  }
}
