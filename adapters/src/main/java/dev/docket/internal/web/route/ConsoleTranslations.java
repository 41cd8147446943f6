package dev.docket.internal.web.route;

import static java.util.Objects.requireNonNull;

import dev.docket.error.StartupException;
import dev.docket.internal.json.Json;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A team's translations of the console: a folder of files such as {@code pt-BR.json}. */
final class ConsoleTranslations {
  private static final String SUFFIX = ".json";
  private static final String BUILT_IN = "en";
  private static final Pattern PLACEHOLDER = Pattern.compile("\\{\\w+}");

  private final Map<String, JsonNode> byLanguage = new TreeMap<>(Map.of(BUILT_IN, Json.object()));

  record Translation(String language, JsonNode messages) {}

  ConsoleTranslations(@Nullable String folder) {
    if (folder == null) {
      return;
    }
    try (DirectoryStream<Path> files = Files.newDirectoryStream(Path.of(folder), "[!.]*")) {
      for (Path file : files) {
        String name = file.getFileName().toString().toLowerCase(Locale.ROOT);
        if (name.endsWith(SUFFIX)) {
          byLanguage.put(language(name), messages(file));
        }
      }
    } catch (IOException failure) {
      throw new StartupException("docket.console.translations cannot be read: " + failure);
    }
  }

  /** The best one for a browser's languages, which come in order of preference. */
  Translation choose(List<Locale> preferred) {
    List<Locale.LanguageRange> ranges =
        preferred.stream().map(each -> new Locale.LanguageRange(each.toLanguageTag())).toList();
    String found = Locale.lookupTag(ranges, byLanguage.keySet());
    String language = found == null ? BUILT_IN : found;
    return new Translation(language, requireNonNull(byLanguage.get(language)));
  }

  private static String language(String fileName) {
    String tag = fileName.substring(0, fileName.length() - SUFFIX.length()).replace('_', '-');
    if (!tag.matches("[a-z]{2,3}(-[a-z0-9]{2,8})*")) {
      throw new StartupException(
          "The translation " + fileName + " must be named by its language, as de.json is.");
    }
    return tag;
  }

  private static JsonNode messages(Path file) throws IOException {
    JsonNode messages;
    try {
      messages = JsonMapper.shared().readTree(Files.readAllBytes(file));
    } catch (JacksonException failure) {
      throw new StartupException(
          "The translation " + file + " is not JSON: " + failure.getOriginalMessage());
    }
    if (!messages.isObject()) {
      throw new StartupException(
          "The translation " + file + " must map each message to a text, or to its plural forms.");
    }
    messages.forEachEntry((key, message) -> check(file, key, message));
    return messages;
  }

  /** A placeholder that the console does not fill would leave a gap where a value belongs. */
  private static void check(Path file, String key, JsonNode message) {
    List<JsonNode> forms = message.has("other") ? message.valueStream().toList() : List.of(message);
    for (JsonNode form : forms) {
      if (!form.isString()) {
        throw new StartupException(
            "The translation %s must map \"%s\" to a text, or to its plural forms."
                .formatted(file, key));
      }
      Matcher placeholders = PLACEHOLDER.matcher(form.stringValue());
      while (placeholders.find()) {
        if (!key.contains(placeholders.group())) {
          throw new StartupException(
              "The translation %s gives \"%s\" the unknown placeholder %s."
                  .formatted(file, key, placeholders.group()));
        }
      }
    }
  }
}
