package dev.docket.internal.demo;

import static java.util.Objects.requireNonNullElse;

import jakarta.mail.MessagingException;
import jakarta.mail.Multipart;
import jakarta.mail.Part;
import jakarta.mail.Session;
import jakarta.mail.internet.MimeMessage;
import jakarta.mail.util.SharedByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.subethamail.smtp.MessageHandler;
import org.subethamail.smtp.RejectException;

/** Puts the mail of one SMTP transaction in the inbox. */
final class MailReceiver implements MessageHandler {
  static final int MAX_BYTES = 40 << 20;

  private final Inbox inbox;
  private final String id = UUID.randomUUID().toString();
  private final List<String> recipients = new ArrayList<>();
  private final List<Inbox.Attachment> attachments = new ArrayList<>();
  private String text = "";
  private @Nullable String html;

  MailReceiver(Inbox inbox) {
    this.inbox = inbox;
  }

  @Override
  public void from(String sender) {}

  @Override
  public void recipient(String recipient) {
    recipients.add(recipient);
  }

  @Override
  public @Nullable String data(InputStream data) throws IOException, RejectException {
    byte[] bytes = data.readNBytes(MAX_BYTES);
    if (data.read() >= 0) {
      throw new RejectException(552, "The message is too large.");
    }
    try {
      var mail =
          new MimeMessage(
              Session.getInstance(new Properties()), new SharedByteArrayInputStream(bytes));
      read(mail);
      String subject = requireNonNullElse(mail.getSubject(), "");
      Instant now = Instant.now().truncatedTo(ChronoUnit.SECONDS);
      inbox.add(new Inbox.Message(id, "mail", now, recipients, subject, text, html, attachments));
      return null;
    } catch (MessagingException malformed) {
      throw new RejectException("The message is not MIME.");
    }
  }

  private void read(Part part) throws MessagingException, IOException {
    if (part.getFileName() != null) {
      byte[] content = part.getInputStream().readAllBytes();
      String mediaType = part.getContentType().split(";", 2)[0];
      String url = "attachments/" + id + "/" + attachments.size();
      attachments.add(
          new Inbox.Attachment(part.getFileName(), mediaType, content.length, url, content));
    } else if (part.getContent() instanceof Multipart parts) {
      for (int index = 0; index < parts.getCount(); index++) {
        read(parts.getBodyPart(index));
      }
    } else if (part.isMimeType("text/html")) {
      html = part.getContent().toString();
    } else {
      text = part.getContent().toString();
    }
  }

  @Override
  public void done() {}
}
