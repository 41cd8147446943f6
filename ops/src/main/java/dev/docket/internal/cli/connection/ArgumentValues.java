package dev.docket.internal.cli.connection;

import dev.docket.discovery.InputEntry;
import dev.docket.error.RefusedException;
import dev.docket.internal.cli.io.CommandFailure;
import dev.docket.internal.json.Json;
import dev.docket.internal.web.http.TextValues;
import java.util.Arrays;
import java.util.function.Function;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;

/** Converts command-line arguments to JSON values of the types that the manifest declares. */
public final class ArgumentValues {
  private ArgumentValues() {}

  /** A list may be given as JSON, or as items between commas. */
  public static JsonNode input(InputEntry input, String text) {
    InputEntry item = input.of();
    if (item == null) {
      return TextValues.scalar(input.shape().type(), text);
    }
    return text.stripLeading().startsWith("[")
        ? json(input.name(), text, CommandFailure::new)
        : items(text, each -> input(item, each));
  }

  /** Splits text at its commas. */
  public static ArrayNode items(String text, Function<String, JsonNode> convert) {
    ArrayNode items = Json.array();
    if (!text.isEmpty()) {
      Arrays.stream(text.split(",", -1)).map(String::strip).map(convert).forEach(items::add);
    }
    return items;
  }

  /**
   * Parses JSON. If it is malformed, throws the failure with a message that begins with the name.
   */
  public static JsonNode json(
      String name, String text, Function<String, RuntimeException> failure) {
    try {
      return TextValues.json(name, text);
    } catch (RefusedException malformed) {
      throw failure.apply(malformed.problem().message());
    }
  }
}
