package dev.docket.internal.cli.adopt;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Locale;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A source's JDBC URL, split into an address and settings. Drivers quote a malformed URL in logs
 * and exceptions, so they get only the address as one. No message here quotes any part.
 */
final class SourceUrl {
  private static final Pattern POSTGRESQL =
      Pattern.compile(
          "(jdbc:postgresql:(?://(?:,?(?:[\\w.-]+|\\[[\\w:.%]+])(?::\\d+)?)*/)?[^/?=;&@:]*)(?:\\?(.*))?");
  private static final Pattern H2 = Pattern.compile("(jdbc:h2:(?!\\w+://[^/]*@)[^;=?]+)(?:;(.*))?");
  private static final Pattern SETTING = Pattern.compile("(\\w+)(?:=(.*))?");

  private final boolean h2;
  private final String address;
  private final Properties settings = new Properties();

  /** Throws {@link IllegalArgumentException}, with a message for the user. */
  SourceUrl(String url) {
    h2 = url.strip().startsWith("jdbc:h2:");
    Matcher parts = (h2 ? H2 : POSTGRESQL).matcher(url.strip());
    if (!parts.matches()) {
      throw malformed();
    }
    address = parts.group(1);
    if (parts.group(2) != null) {
      Pattern.compile(h2 ? "(?<!\\\\);" : "&")
          .splitAsStream(parts.group(2))
          .filter(setting -> !setting.isEmpty())
          .forEach(this::add);
    }
    if (h2) {
      keepH2Unchanged();
    }
  }

  private void add(String written) {
    Matcher setting = SETTING.matcher(written);
    if (!setting.matches() || setting.group(2) == null) {
      throw malformed();
    }
    String name = setting.group(1);
    String value = setting.group(2);
    // After a wrong separator the password is part of another value, which a server may quote.
    if (!isPassword(name) && isPassword(value)) {
      throw malformed();
    }
    if (h2) {
      settings.setProperty(name.toUpperCase(Locale.ROOT), value.replaceAll("\\\\(.)", "$1"));
    } else if (value.matches(".*%(?!\\p{XDigit}{2}).*")) {
      throw new IllegalArgumentException("In the source's URL, write % as %25.");
    } else {
      settings.setProperty(name, URLDecoder.decode(value, UTF_8));
    }
  }

  private static boolean isPassword(String text) {
    return text.matches("(?i)(ssl)?password|.*password=.*");
  }

  private void keepH2Unchanged() {
    if (settings.containsKey("INIT")) {
      throw new IllegalArgumentException("Take INIT out of the source's URL: it may write.");
    }
    settings.setProperty("IFEXISTS", "TRUE");
    // A server would keep the database read-only for its other clients too.
    if (!address.matches("jdbc:h2:(tcp|ssl|mem):.*") && !settings.containsKey("AUTO_SERVER")) {
      settings.setProperty("ACCESS_MODE_DATA", "r");
    }
  }

  private static IllegalArgumentException malformed() {
    return new IllegalArgumentException(
        "Write the source as jdbc:postgresql://HOST:PORT/DATABASE?user=NAME&password=SECRET"
            + " or jdbc:h2:./FILE;USER=NAME;PASSWORD=SECRET, in quotes.");
  }

  Dialect dialect() {
    return h2 ? Dialect.H2 : Dialect.POSTGRESQL;
  }

  Connection connect() throws SQLException {
    return DriverManager.getConnection(address, settings);
  }
}
