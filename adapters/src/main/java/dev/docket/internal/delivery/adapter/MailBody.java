package dev.docket.internal.delivery.adapter;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.docket.port.Delivery;
import jakarta.mail.MessagingException;
import jakarta.mail.internet.MimeBodyPart;
import jakarta.mail.internet.MimeMultipart;
import jakarta.mail.internet.MimePart;

/** Builds a message's content: text, or HTML with a text alternative. */
final class MailBody {
  private MailBody() {}

  static void write(Delivery delivery, MimePart into) throws MessagingException {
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
