package dev.docket.internal.cli.connection;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.docket.error.RefusedException;
import dev.docket.internal.cli.io.CommandFailure;
import dev.docket.internal.cli.io.Terminal;
import dev.docket.internal.json.Json;
import dev.docket.internal.web.http.JsonBodyParser;
import java.math.BigInteger;
import java.util.Arrays;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;

/** Converts command-line arguments to JSON values of the types that the manifest declares. */
public final class ArgumentValues {
  private ArgumentValues() {}

  /** A word that doesn't fit its type stays text, and the server says what is wrong with it. */
  public static JsonNode typed(JsonNode declaration, String word) {
    String type = declaration.path("type").asString();
    if (type.equals("integer") && word.matches("[+-]?[0-9]{1,100}")) {
      return Json.NODES.numberNode(new BigInteger(word));
    }
    if (type.equals("boolean") && word.matches("(?i)true|false")) {
      return Json.NODES.booleanNode(Boolean.parseBoolean(word));
    }
    return type.equals("list") ? list(declaration, word) : Json.NODES.stringNode(word);
  }

  /** JSON that an option was given. */
  public static JsonNode json(Terminal terminal, String option, String text) {
    try {
      return JsonBodyParser.parse(text.getBytes(UTF_8));
    } catch (RefusedException malformed) {
      throw terminal.usageError(String.valueOf(malformed.getMessage()).replace("The body", option));
    }
  }

  public static ArrayNode items(JsonNode declaration, String words) {
    ArrayNode items = Json.array();
    if (!words.isEmpty()) {
      Arrays.stream(words.split(",", -1))
          .forEach(item -> items.add(typed(declaration, item.strip())));
    }
    return items;
  }

  private static JsonNode list(JsonNode declaration, String word) {
    if (!word.stripLeading().startsWith("[")) {
      return items(declaration.path("of"), word);
    }
    try {
      return JsonBodyParser.parse(word.getBytes(UTF_8));
    } catch (RefusedException malformed) {
      throw new CommandFailure(
          String.valueOf(malformed.getMessage())
              .replace("The body", declaration.path("name").asString()),
          malformed);
    }
  }
}
