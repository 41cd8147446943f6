package dev.docket.internal.delivery.adapter;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.docket.internal.json.Json;
import dev.docket.port.Delivery;
import dev.docket.port.Outcome;
import dev.docket.port.Target;
import jakarta.mail.Address;
import jakarta.mail.AuthenticationFailedException;
import jakarta.mail.Message;
import jakarta.mail.MessagingException;
import jakarta.mail.SendFailedException;
import jakarta.mail.Session;
import jakarta.mail.Transport;
import jakarta.mail.internet.InternetAddress;
import jakarta.mail.internet.MimeMessage;
import java.io.UncheckedIOException;
import java.util.Date;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.eclipse.angus.mail.smtp.SMTPAddressFailedException;
import org.eclipse.angus.mail.smtp.SMTPSendFailedException;
import tools.jackson.databind.JsonNode;

/**
 * Sends a message by SMTP. Its Message-ID comes from the effect's id, so a mailbox can tell a
 * repeat.
 */
public final class EmailAdapter implements BuiltInAdapter {
  private static final int MAX_SUBJECT_LENGTH = 900;
  private static final int AUTHENTICATION_REQUIRED = 530;

  /** For one recipient this means a full mailbox or too many recipients. Both are temporary. */
  private static final int STORAGE_EXCEEDED = 552;

  /** Making a session searches the class path several times. */
  private final LoadingCache<Target, Session> sessions =
      Caffeine.newBuilder()
          .weakKeys()
          .build(target -> Session.getInstance(SmtpSettings.properties(target)));

  @Override
  public String name() {
    return "email@1";
  }

  @Override
  public Map<String, Object> features() {
    return Map.of("maxRecipients", EmailRecipients.MAX);
  }

  @Override
  public Optional<String> obstacle(Target target) {
    return SmtpSettings.obstacle(target);
  }

  @Override
  public Outcome deliver(Delivery delivery) throws MessagingException {
    Optional<String> violation = checkPayload(delivery);
    if (violation.isPresent()) {
      return Outcome.permanent("PAYLOAD_INVALID", violation.get());
    }
    Target target = delivery.target();
    Session session = sessions.get(target);
    MimeMessage message = compose(session, delivery);
    var recipients = new EmailRecipients(delivery);
    if (recipients.pending().length > 0) {
      try (Transport smtp = session.getTransport("smtp")) {
        smtp.connect(target.get("username").orElse(null), target.get("password").orElse(null));
        send(smtp, message, recipients);
      } catch (UncheckedIOException unreadable) {
        return Outcome.passing(
            "FILE_UNREADABLE", "An attachment could not be read from the store.");
      } catch (MessagingException failed) {
        if (recipients.pending().length
            > 0) { // A failure to close the connection does not undo a send.
          return connectionFailure(failed);
        }
      }
    }
    JsonNode result = Json.object().put("messageId", message.getMessageID());
    return recipients.failure().orElse(new Outcome.Delivered(result));
  }

  private static Optional<String> checkPayload(Delivery delivery) {
    if (!EmailRecipients.areWithinLimits(delivery)) {
      return Optional.of("A message needs 1 to " + EmailRecipients.MAX + " recipients.");
    }
    if (EmailRecipients.listed(delivery, "replyTo").contains(Optional.empty())) {
      return Optional.of("replyTo must be one address or a list of them.");
    }
    return Stream.of("subject", "text")
        .filter(key -> delivery.payload().path(key).isContainer())
        .findFirst()
        .map(key -> key + " must be text.")
        .or(new MailBody(delivery)::violation);
  }

  /** The server's messages may name the server or its users, so only its reply codes are kept. */
  private static void send(Transport smtp, MimeMessage message, EmailRecipients recipients)
      throws MessagingException {
    try {
      smtp.sendMessage(message, recipients.pending());
      recipients.accept(recipients.pending());
    } catch (SendFailedException failed) {
      recipients.accept(requireNonNullElse(failed.getValidSentAddresses(), new Address[0]));
      for (Throwable cause = failed; cause != null; cause = cause.getCause()) {
        if (cause instanceof SMTPAddressFailedException one && one.getReturnCode() >= 400) {
          int code = one.getReturnCode();
          recipients.refuse(refusal(code, code == STORAGE_EXCEEDED), one.getAddress());
        }
      }
      if (failed instanceof SMTPSendFailedException all && all.getReturnCode() >= 400) {
        boolean ofSender = all.getCommand().startsWith("MAIL");
        recipients.refuse(refusal(all.getReturnCode(), ofSender), recipients.pending());
      }
      if (recipients.pending().length > 0) {
        throw failed;
      }
    }
  }

  /** A failure counts as temporary if a change to the target's settings could fix it. */
  private static EmailRecipients.Refusal refusal(int code, boolean passing) {
    return new EmailRecipients.Refusal(
        "SMTP_" + code, passing || code < 500 || code == AUTHENTICATION_REQUIRED);
  }

  private static MimeMessage compose(Session session, Delivery delivery) throws MessagingException {
    var message = new MimeMessage(session);
    message.setFrom(SmtpSettings.sender(delivery.target()));
    message.setRecipients(Message.RecipientType.TO, addresses(delivery, "to"));
    message.setRecipients(Message.RecipientType.CC, addresses(delivery, "cc"));
    message.setRecipients(Message.RecipientType.BCC, addresses(delivery, "bcc"));
    message.setReplyTo(addresses(delivery, "replyTo"));
    String subject =
        delivery.payload().path("subject").asString("").replaceAll("[\\p{Cc}\\p{Zl}\\p{Zp}]+", " ");
    message.setSubject(
        subject.substring(0, Math.min(subject.length(), MAX_SUBJECT_LENGTH)), UTF_8.name());
    new MailBody(delivery).writeTo(message);
    message.setSentDate(Date.from(delivery.plannedAt()));
    message.setHeader("Auto-Submitted", "auto-generated");
    message.saveChanges();
    message.setHeader(
        "Message-ID",
        "<" + delivery.effectId() + "@" + SmtpSettings.domain(delivery.target()) + ">");
    return message;
  }

  private static InternetAddress[] addresses(Delivery delivery, String key) {
    return EmailRecipients.listed(delivery, key).stream()
        .flatMap(Optional::stream)
        .toArray(InternetAddress[]::new);
  }

  private static Outcome connectionFailure(MessagingException failure) {
    return failure instanceof AuthenticationFailedException
        ? Outcome.passing("SMTP_AUTH", "The mail server did not accept the user name and password.")
        : Outcome.passing(
            "UNREACHABLE",
            "The mail server could not be reached, or not with the configured security.");
  }
}
