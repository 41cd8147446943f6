package dev.docket.internal.delivery.adapter;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.docket.file.FileContent;
import dev.docket.port.Delivery;
import jakarta.mail.MessagingException;
import jakarta.mail.internet.MimeBodyPart;
import jakarta.mail.internet.MimeMultipart;
import jakarta.mail.internet.MimePart;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** A message's content: text, or HTML with a text alternative, and then its attachments. */
record MailBody(Delivery delivery) {
  static final int MAX_ATTACHMENTS = 50;
  static final long MAX_ATTACHED_BYTES = 100L << 20;

  Optional<String> violation() {
    List<Optional<FileContent>> files = attachments();
    if (files.contains(Optional.empty())) {
      return Optional.of("attachments must be a file or a list of files.");
    }
    long bytes = files.stream().flatMap(Optional::stream).mapToLong(FileContent::bytes).sum();
    return files.size() > MAX_ATTACHMENTS || bytes > MAX_ATTACHED_BYTES
        ? Optional.of(
            "A message has at most %d attachments, of %d bytes in all."
                .formatted(MAX_ATTACHMENTS, MAX_ATTACHED_BYTES))
        : Optional.empty();
  }

  /** There must be no {@link #violation}. */
  void writeTo(MimePart message) throws MessagingException {
    List<Optional<FileContent>> files = attachments();
    if (files.isEmpty()) {
      writeText(message);
      return;
    }
    var text = new MimeBodyPart();
    writeText(text);
    var mixed = new MimeMultipart(text);
    for (Optional<FileContent> file : files) {
      mixed.addBodyPart(new MailAttachment(file.orElseThrow()).toPart());
    }
    message.setContent(mixed);
  }

  /** A null stands for no file, and an entry that is any other value is empty. */
  private List<Optional<FileContent>> attachments() {
    JsonNode given = delivery.payload().path("attachments");
    return (given.isArray() ? given.valueStream() : Stream.of(given))
        .filter(value -> !value.isNull() && !value.isMissingNode())
        .map(delivery.files()::find)
        .toList();
  }

  private void writeText(MimePart into) throws MessagingException {
    String html = delivery.html();
    String text = delivery.payload().path("text").asString("");
    if (html == null) {
      into.setText(text, UTF_8.name());
      return;
    }
    var plain = new MimeBodyPart();
    plain.setText(text.isEmpty() ? PlainText.of(html) : text, UTF_8.name());
    var rich = new MimeBodyPart();
    rich.setText(html, UTF_8.name(), "html");
    into.setContent(new MimeMultipart("alternative", plain, rich));
  }
}
