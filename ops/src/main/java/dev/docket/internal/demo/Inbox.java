package dev.docket.internal.demo;

import com.fasterxml.jackson.annotation.JsonIgnore;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The newest messages that the stand-ins have received. */
final class Inbox {
  static final int MAX_MESSAGES = 200;
  static final int MAX_BYTES = 64 << 20;

  /**
   * A mail or a webhook.
   *
   * @param to a mail's recipients, or a webhook's target
   * @param subject a mail's subject, or a webhook's type
   * @param text a mail's text, or a webhook's body
   */
  record Message(
      String id,
      String kind,
      Instant receivedAt,
      List<String> to,
      String subject,
      String text,
      @Nullable String html,
      List<Attachment> attachments) {
    long size() {
      return text.length()
          + (html == null ? 0L : html.length())
          + attachments.stream().mapToLong(Attachment::bytes).sum();
    }
  }

  /** Its {@code url} is relative to the inbox's. */
  @SuppressWarnings("ArrayRecordComponent")
  record Attachment(
      String name, String mediaType, int bytes, String url, @JsonIgnore byte[] content) {}

  private final Deque<Message> messages = new ArrayDeque<>();
  private long size;

  synchronized void add(Message message) {
    messages.addFirst(message);
    size += message.size();
    while (messages.size() > MAX_MESSAGES || size > MAX_BYTES) {
      size -= messages.removeLast().size();
    }
  }

  synchronized List<Message> newestFirst() {
    return List.copyOf(messages);
  }

  Optional<String> html(String id) {
    return newestFirst().stream()
        .filter(each -> each.id().equals(id))
        .findFirst()
        .map(Message::html);
  }

  Optional<Attachment> attachment(String url) {
    return newestFirst().stream()
        .flatMap(message -> message.attachments().stream())
        .filter(each -> each.url().equals(url))
        .findFirst();
  }
}
