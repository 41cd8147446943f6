package dev.docket.effects;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.docket.json.Json;
import dev.docket.link.Installed;
import dev.docket.port.Delivery;
import dev.docket.port.EffectAdapter;
import dev.docket.port.Outcome;
import dev.docket.port.Target;
import jakarta.mail.AuthenticationFailedException;
import jakarta.mail.Message;
import jakarta.mail.MessagingException;
import jakarta.mail.Session;
import jakarta.mail.Transport;
import jakarta.mail.internet.AddressException;
import jakarta.mail.internet.InternetAddress;
import jakarta.mail.internet.MimeMessage;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Date;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import org.eclipse.angus.mail.smtp.SMTPAddressFailedException;
import org.eclipse.angus.mail.smtp.SMTPSendFailedException;
import org.eclipse.angus.mail.smtp.SMTPSenderFailedException;
import tools.jackson.databind.JsonNode;

/**
 * Sends a plain-text message by SMTP. Its Message-ID comes from the effect's id, so a mailbox can
 * tell a repeat.
 */
public final class EmailAdapter implements EffectAdapter {
  private static final int MAX_RECIPIENTS = 50;
  private static final int MAX_SUBJECT_LENGTH = 900;
  private static final Map<String, Integer> PORTS = Map.of("starttls", 587, "tls", 465, "none", 25);

  @Override
  public String name() {
    return "email@1";
  }

  @Override
  public Installed.EffectAdapter declaration() {
    return new Installed.EffectAdapter(
        true, false, List.of("to", "subject"), List.of("text", "cc", "bcc", "replyTo"));
  }

  @Override
  public Map<String, Object> features() {
    return Map.of("maxRecipients", MAX_RECIPIENTS);
  }

  @Override
  public Optional<String> obstacle(Target target) {
    return target
        .missing("host", "from")
        .or(
            () -> {
              if (!PORTS.containsKey(security(target))) {
                return Optional.of(target.key("security") + " must be starttls, tls or none.");
              }
              if (target
                  .get("port")
                  .filter(
                      port -> !port.matches("[1-9][0-9]{0,4}") || Integer.parseInt(port) > 0xffff)
                  .isPresent()) {
                return Optional.of(target.key("port") + " must be a port number.");
              }
              try {
                address(target.require("from"));
              } catch (AddressException malformed) {
                return Optional.of(target.key("from") + " must be one address.");
              }
              return target.get("username").flatMap(given -> target.missing("password"));
            });
  }

  @Override
  public Outcome deliver(Delivery delivery) throws MessagingException {
    Target target = delivery.target();
    Session session = Session.getInstance(properties(delivery));
    MimeMessage message;
    try {
      message = compose(session, delivery);
    } catch (AddressException malformed) {
      return Outcome.permanent(
          "PAYLOAD_INVALID",
          "A message needs 1 to "
              + MAX_RECIPIENTS
              + " recipients, and each of to, cc, bcc and replyTo must be one address or a list of them.");
    }
    Outcome sent = null;
    try (Transport smtp = session.getTransport("smtp")) {
      smtp.connect(target.get("username").orElse(null), target.get("password").orElse(null));
      smtp.sendMessage(message, message.getAllRecipients());
      sent = new Outcome.Delivered(Json.object().put("messageId", message.getMessageID()));
      return sent;
    } catch (MessagingException failed) {
      return sent == null ? outcome(failed) : sent; // A goodbye that fails takes nothing back.
    }
  }

  private static String security(Target target) {
    return target.get("security").orElse("starttls").toLowerCase(Locale.ROOT);
  }

  private static Properties properties(Delivery delivery) {
    Target target = delivery.target();
    String security = security(target);
    var properties = new Properties();
    properties.put("mail.smtp.host", target.require("host"));
    properties.put(
        "mail.smtp.port", target.get("port").orElse(String.valueOf(PORTS.get(security))));
    properties.put("mail.smtp.starttls.required", String.valueOf(security.equals("starttls")));
    properties.put("mail.smtp.starttls.enable", String.valueOf(security.equals("starttls")));
    properties.put("mail.smtp.ssl.enable", String.valueOf(security.equals("tls")));
    properties.put("mail.smtp.ssl.checkserveridentity", "true");
    properties.put("mail.smtp.socketFactory", new InterruptibleSockets());
    properties.put("mail.smtp.socketFactory.fallback", "false");
    properties.put("mail.smtp.quitwait", "false");
    // Or the library would look up this machine's name, and send that.
    properties.put("mail.smtp.localhost", domain(target));
    properties.put("mail.from", target.require("from"));
    return properties;
  }

  private static MimeMessage compose(Session session, Delivery delivery) throws MessagingException {
    var message = new MimeMessage(session);
    message.setFrom(address(delivery.target().require("from")));
    message.setRecipients(Message.RecipientType.TO, addresses(delivery, "to"));
    message.setRecipients(Message.RecipientType.CC, addresses(delivery, "cc"));
    message.setRecipients(Message.RecipientType.BCC, addresses(delivery, "bcc"));
    message.setReplyTo(addresses(delivery, "replyTo"));
    if (message.getAllRecipients() == null || message.getAllRecipients().length > MAX_RECIPIENTS) {
      throw new AddressException();
    }
    String subject =
        delivery.payload().path("subject").asString("").replaceAll("[\\p{Cc}\\p{Zl}\\p{Zp}]+", " ");
    message.setSubject(
        subject.substring(0, Math.min(subject.length(), MAX_SUBJECT_LENGTH)), UTF_8.name());
    message.setText(delivery.payload().path("text").asString(""), UTF_8.name());
    message.setSentDate(Date.from(delivery.plannedAt()));
    message.setHeader("Auto-Submitted", "auto-generated");
    message.saveChanges();
    message.setHeader(
        "Message-ID", "<" + delivery.effectId() + "@" + domain(delivery.target()) + ">");
    return message;
  }

  private static InternetAddress[] addresses(Delivery delivery, String key)
      throws AddressException {
    JsonNode given = delivery.payload().path(key);
    List<InternetAddress> addresses = new ArrayList<>();
    for (JsonNode one :
        given.isArray()
            ? given
            : given.isMissingNode() || given.isNull() ? Json.array() : Json.array().add(given)) {
      addresses.add(address(one.stringValue("")));
    }
    return addresses.toArray(InternetAddress[]::new);
  }

  /** Exactly one mailbox: text that a user typed can add neither a header nor a recipient. */
  private static InternetAddress address(String text) throws AddressException {
    var parsed = new InternetAddress(text, true);
    if (parsed.isGroup()
        || text.chars().anyMatch(Character::isISOControl)
        || !parsed.getAddress().matches("[!-~&&[^@<>,:;\"]]+@[A-Za-z0-9.-]+")) {
      throw new AddressException();
    }
    try {
      return new InternetAddress(parsed.getAddress(), parsed.getPersonal(), UTF_8.name());
    } catch (IOException impossible) {
      throw new UncheckedIOException(impossible);
    }
  }

  private static String domain(Target target) {
    return target.require("from").replaceFirst("^.*@([A-Za-z0-9.-]+).*$", "$1");
  }

  /** The server's own words may name it, or its users, so only its code is kept. */
  private static Outcome outcome(MessagingException failure) {
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      int code =
          cause instanceof SMTPSendFailedException send
              ? send.getReturnCode()
              : cause instanceof SMTPAddressFailedException recipient
                  ? recipient.getReturnCode()
                  : cause instanceof SMTPSenderFailedException sender ? sender.getReturnCode() : 0;
      if (code >= 400) {
        var refusal = new Outcome.Failure("SMTP_" + code, "The mail server answered " + code + ".");
        return code >= 500
            ? new Outcome.Permanent(refusal)
            : new Outcome.Passing(refusal, Duration.ZERO);
      }
    }
    return failure instanceof AuthenticationFailedException
        ? Outcome.passing("SMTP_AUTH", "The mail server did not accept the user name and password.")
        : Outcome.passing(
            "UNREACHABLE",
            "The mail server could not be reached, or not with the configured security.");
  }
}
