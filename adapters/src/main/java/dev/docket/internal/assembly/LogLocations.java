package dev.docket.internal.assembly;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.docket.error.StartupException;
import dev.docket.internal.json.Json;
import dev.docket.jdbc.Location;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.postgresql.Driver;
import org.postgresql.PGProperty;

/** Reads the settings {@code docket.logs.*}, alike from properties and from the environment. */
public final class LogLocations {

  public static final String VARIABLE_PREFIX = "DOCKET_LOGS_";

  private static final Pattern KEY = Pattern.compile("(.+)-db(?:-?(user|password))?");

  private LogLocations() {}

  static String variable(String log) {
    return VARIABLE_PREFIX + log.toUpperCase(Locale.ROOT).replace('-', '_') + "_DB";
  }

  /**
   * A log takes the user and the password from its own settings, else from its URL, else from
   * {@code main}.
   *
   * @param settings by what follows the prefix. Of two spellings of a key, the first counts
   */
  public static Map<String, Location> read(
      Map<String, String> settings, @Nullable String mainUser, @Nullable String mainPassword) {
    Map<String, Map<String, String>> byLog = new TreeMap<>();
    settings.forEach(
        (key, value) -> {
          Matcher parts = KEY.matcher(key.toLowerCase(Locale.ROOT).replaceAll("[._]", "-"));
          if (!parts.matches()) {
            throw new StartupException(
                "docket.logs has %s. Its settings are NAME.db, NAME.db-user and NAME.db-password."
                    .formatted(Json.text(key)));
          }
          byLog
              .computeIfAbsent(parts.group(1), log -> new HashMap<>())
              .putIfAbsent(requireNonNullElse(parts.group(2), "url"), value);
        });
    Map<String, Location> logs = new TreeMap<>();
    byLog.forEach((log, own) -> logs.put(log, location(log, own, mainUser, mainPassword)));
    return logs;
  }

  private static Location location(
      String log, Map<String, String> own, @Nullable String user, @Nullable String password) {
    String url = own.getOrDefault("url", "");
    try {
      var unused = Location.url(url);
    } catch (StartupException malformed) {
      throw new StartupException(
          "docket.logs.%s.db (%s): %s".formatted(log, variable(log), malformed.getMessage()),
          malformed);
    }
    Properties given = requireNonNull(Driver.parseURL(url, null));
    return Location.url(
        url,
        own.getOrDefault("user", PGProperty.USER.isPresent(given) ? null : user),
        own.getOrDefault("password", PGProperty.PASSWORD.isPresent(given) ? null : password));
  }
}
