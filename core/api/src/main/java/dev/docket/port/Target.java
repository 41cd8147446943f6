package dev.docket.port;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * The settings under {@code docket.targets.<name>}. The environment can spell neither case nor
 * dashes, so names that differ only in those are the same.
 */
public final class Target {
  private static final Pattern SENSITIVE =
      Pattern.compile(".*(url|endpoint|secret|password|token|key|authorization|jaas|servers).*");
  private static final Pattern ADDRESS = Pattern.compile(".*(url|endpoint)");

  /** Shorter values are not redacted, since they occur in ordinary text by chance. */
  private static final int MIN_SECRET_LENGTH = 6;

  private final String name;
  private final Map<String, String> settings = new HashMap<>();

  public Target(String name, Map<String, String> settings) {
    this.name = name;
    settings.forEach(
        (key, value) -> {
          if (!value.isBlank()) {
            this.settings.put(fold(key), value.strip());
          }
        });
  }

  /** The normal form of a target's or a setting's name: lower case, without separators. */
  public static String fold(String name) {
    return name.replaceAll("[-_.]", "").toLowerCase(Locale.ROOT);
  }

  /** Empty for an effect that names no target. */
  public String name() {
    return name;
  }

  public Optional<String> get(String setting) {
    return Optional.ofNullable(settings.get(fold(setting)));
  }

  /** Returns a setting that the adapter's {@code obstacle} has already found to be present. */
  public String require(String setting) {
    return get(setting).orElseThrow(() -> new IllegalStateException(key(setting) + " is not set"));
  }

  /** An obstacle that names the first of these settings that has no value. */
  public Optional<String> missing(String... required) {
    return Arrays.stream(required)
        .filter(setting -> get(setting).isEmpty())
        .findFirst()
        .map(setting -> key(setting) + " is not set.");
  }

  /** A setting's full name, for messages. */
  public String key(String setting) {
    return "docket.targets." + name + "." + setting;
  }

  /** The text without this target's addresses and secrets, which a receiver may have echoed. */
  public String redact(String text) {
    return redact(text, false);
  }

  /**
   * As {@link #redact}, but text that is a link to something below an address keeps that address,
   * without which it would be of no use.
   */
  public String redactExceptLink(String text) {
    return redact(text, true);
  }

  private String redact(String text, boolean keepsLink) {
    for (var setting : settings.entrySet()) {
      String value = setting.getValue();
      if (value.length() >= MIN_SECRET_LENGTH
          && SENSITIVE.matcher(setting.getKey()).matches()
          && !(keepsLink && ADDRESS.matcher(setting.getKey()).matches() && isBelow(text, value))) {
        text = text.replace(value, "[redacted]");
      }
    }
    return text;
  }

  private static boolean isBelow(String link, String address) {
    String folder = address.endsWith("/") ? address : address + "/";
    return link.startsWith(folder) && link.length() > folder.length() && !link.contains(" ");
  }

  @Override
  public String toString() {
    return "Target " + name;
  }
}
