package dev.docket.internal.web.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.docket.error.RefusedException;
import dev.docket.internal.json.Json;
import java.math.BigInteger;
import tools.jackson.databind.JsonNode;

/** Converts the text of a URL's parameter or a command's argument to JSON. */
public final class TextValues {
  private TextValues() {}

  /** Text that does not fit its type stays text, for the request's reader to refuse. */
  public static JsonNode scalar(String type, String text) {
    if (type.equals("integer") && text.matches("[+-]?[0-9]{1,100}")) {
      return Json.NODES.numberNode(new BigInteger(text));
    }
    if (type.equals("boolean") && text.matches("(?i)true|false")) {
      return Json.NODES.booleanNode(Boolean.parseBoolean(text));
    }
    return Json.NODES.stringNode(text);
  }

  /** Parses JSON as a body is parsed. A refusal's message begins with the name. */
  public static JsonNode json(String name, String text) {
    try {
      return JsonBodyParser.parse(text.getBytes(UTF_8));
    } catch (RefusedException malformed) {
      String message = malformed.problem().message().replace("The body", name);
      throw new RefusedException(malformed.problem().withMessage(message));
    }
  }
}
