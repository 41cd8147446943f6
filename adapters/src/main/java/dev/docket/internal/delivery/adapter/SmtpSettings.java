package dev.docket.internal.delivery.adapter;

import dev.docket.port.Target;
import jakarta.mail.internet.InternetAddress;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;

/** Checks an email target's settings, and translates them for Jakarta Mail. */
final class SmtpSettings {
  private static final Map<String, Integer> PORTS = Map.of("starttls", 587, "tls", 465, "none", 25);

  private SmtpSettings() {}

  static Optional<String> obstacle(Target target) {
    Optional<String> missing = target.missing("host", "from");
    if (missing.isPresent()) {
      return missing;
    }
    if (!PORTS.containsKey(security(target))) {
      return Optional.of(target.key("security") + " must be starttls, tls or none.");
    }
    if (!target.get("port").map(SmtpSettings::isPort).orElse(true)) {
      return Optional.of(target.key("port") + " must be a port number.");
    }
    if (MailboxParser.parse(target.require("from")).isEmpty()) {
      return Optional.of(target.key("from") + " must be one address.");
    }
    return target.get("username").flatMap(given -> target.missing("password"));
  }

  static Properties properties(Target target) {
    String security = security(target);
    var properties = new Properties();
    properties.put("mail.smtp.host", target.require("host"));
    properties.put(
        "mail.smtp.port", target.get("port").orElse(String.valueOf(PORTS.get(security))));
    properties.put("mail.smtp.starttls.required", String.valueOf(security.equals("starttls")));
    properties.put("mail.smtp.starttls.enable", String.valueOf(security.equals("starttls")));
    properties.put("mail.smtp.ssl.enable", String.valueOf(security.equals("tls")));
    properties.put("mail.smtp.ssl.checkserveridentity", "true");
    properties.put("mail.smtp.socketFactory", new InterruptibleSocketFactory());
    properties.put("mail.smtp.socketFactory.fallback", "false");
    properties.put("mail.smtp.quitwait", "false");
    properties.put("mail.smtp.sendpartial", "true");
    // Or the library would look up this machine's name, and send that.
    properties.put("mail.smtp.localhost", domain(target));
    properties.put("mail.from", sender(target).getAddress());
    return properties;
  }

  static InternetAddress sender(Target target) {
    return MailboxParser.parse(target.require("from")).orElseThrow();
  }

  static String domain(Target target) {
    String address = sender(target).getAddress();
    return address.substring(address.indexOf('@') + 1);
  }

  private static String security(Target target) {
    return target.get("security").orElse("starttls").toLowerCase(Locale.ROOT);
  }

  private static boolean isPort(String text) {
    return text.matches("[1-9][0-9]{0,4}") && Integer.parseInt(text) <= 0xffff;
  }
}
