package dev.docket.internal.demo;

import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.internal.json.Json;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import tools.jackson.databind.JsonNode;

@Timeout(120)
class DemoInboxTest {
  private final HttpClient http = HttpClient.newHttpClient();

  @Test
  void theClinicsMailArrivesAndIsShownInASandbox() throws Exception {
    try (Demo demo = Demo.start(Sample.named("clinic").orElseThrow(), 0)) {
      JsonNode mail =
          await(demo, 2)
              .valueStream()
              .filter(each -> each.path("to").toString().contains("pia@"))
              .findFirst()
              .orElseThrow();
      HttpResponse<String> html = get(demo.inbox() + "html/" + mail.path("id").asString());

      assertThat(demo.greeting()).contains(demo.inbox());
      assertThat(mail.path("text").asString()).contains("Pia Novak").doesNotContain("<p>");
      assertThat(html.body()).contains("<p>Dear Pia Novak");
      assertThat(html.headers().firstValue("Content-Security-Policy").orElseThrow())
          .contains("sandbox", "default-src 'none'");
      assertThat(get(demo.inbox()).body()).contains("<iframe sandbox", "pia@example.com");
      assertThat(get(URI.create(demo.inbox()).resolve("/messages.json").toString()).statusCode())
          .isEqualTo(404);
    }
  }

  @Test
  void theCarriersWebhooksArrive() throws Exception {
    try (Demo demo = Demo.start(Sample.named("shipping").orElseThrow(), 0)) {
      assertThat(await(demo, 3).valueStream())
          .allMatch(message -> message.at("/to/0").asString().equals("carrier"))
          .map(message -> Json.parse(message.path("text").asString()).path("subject").asString())
          .containsExactlyInAnyOrder("s1", "s3", "s4");
    }
  }

  @Test
  void theWholesalersInvoicesAndRemindersHaveArrived() throws Exception {
    try (Demo demo = Demo.start(Sample.named("commerce").orElseThrow(), 0)) {
      assertThat(await(demo, 8).valueStream())
          .allMatch(mail -> mail.path("attachments").toString().contains(".pdf"))
          .map(mail -> mail.path("subject").asString().split(" ")[0])
          .contains("Invoice", "Reminder:");
    }
  }

  @Test
  void theOldestMessagesMakeRoom() {
    var inbox = new Inbox();
    for (int id = 0; id <= Inbox.MAX_MESSAGES; id++) {
      inbox.add(message("" + id, "x"));
    }
    assertThat(inbox.newestFirst())
        .hasSize(Inbox.MAX_MESSAGES)
        .noneMatch(each -> each.id().equals("0"));

    inbox.add(message("large", "x".repeat(Inbox.MAX_BYTES - 1)));
    assertThat(inbox.newestFirst()).map(Inbox.Message::id).containsExactly("large", "200");
  }

  private static Inbox.Message message(String id, String text) {
    return new Inbox.Message(id, "mail", Instant.EPOCH, List.of(), "", text, null, List.of());
  }

  private JsonNode await(Demo demo, int count) throws Exception {
    while (true) {
      JsonNode messages = Json.parse(get(demo.inbox() + "messages.json").body()).path("messages");
      if (messages.size() >= count) {
        return messages;
      }
      Thread.sleep(50);
    }
  }

  private HttpResponse<String> get(String url) throws Exception {
    return http.send(
        HttpRequest.newBuilder(URI.create(url)).build(), HttpResponse.BodyHandlers.ofString());
  }
}
