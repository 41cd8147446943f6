package dev.docket.internal.json;

import java.math.BigDecimal;
import java.util.regex.Pattern;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.TokenStreamLocation;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * JSON as the protocol reads it. A repeated key keeps its last value. Deep nesting, a number that
 * no double holds and half a surrogate pair are errors, even in a value that a later key replaces.
 */
public final class ProtocolJson {
  public static final int MAX_MESSAGE_BYTES = 1_048_576;
  public static final int MAX_DEPTH = 127;

  /** Exact arithmetic on a longer literal is slow, so it is read as the nearest double. */
  private static final int MAX_EXACT_NUMBER_LENGTH = 1_000;

  /**
   * The part of Jackson's messages that refers to its own settings, which a caller cannot change.
   */
  private static final Pattern JACKSON_HINT =
      Pattern.compile("(?s)(: enable `| \\(not recognized as| \\([^()]*\\[Source:).*");

  private static final JsonFactory FACTORY =
      JsonFactory.builder()
          .disable(JsonFactory.Feature.CANONICALIZE_PROPERTY_NAMES)
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxNameLength(MAX_MESSAGE_BYTES)
                  .maxNumberLength(MAX_MESSAGE_BYTES)
                  // Bounds the tree of a text that is allowed more bytes, such as a deployment.
                  .maxTokenCount(MAX_MESSAGE_BYTES)
                  .build())
          .build();

  private ProtocolJson() {}

  /** The text is not JSON by the protocol's rules. The message says where and why. */
  public static final class Malformed extends Exception {
    private Malformed(JsonParser parser, String why) {
      super(place(parser.currentLocation()) + why, null, false, false);
    }

    private static String place(TokenStreamLocation at) {
      return "line " + at.getLineNr() + ", column " + at.getColumnNr() + ": ";
    }
  }

  public static JsonNode parse(String text) throws Malformed {
    try (JsonParser parser = FACTORY.createParser(ObjectReadContext.empty(), text)) {
      try {
        if (parser.nextToken() == null) {
          throw new Malformed(parser, "there is no value");
        }
        JsonNode value = value(parser, 0);
        if (parser.nextToken() != null) {
          throw new Malformed(parser, "there is more after the value");
        }
        return value;
      } catch (JacksonException broken) {
        throw new Malformed(
            parser, JACKSON_HINT.matcher(broken.getOriginalMessage()).replaceFirst(""));
      }
    }
  }

  private static JsonNode value(JsonParser parser, int depth) throws Malformed {
    if (parser.currentToken().isStructStart() && depth == MAX_DEPTH) {
      throw new Malformed(parser, "values nest deeper than " + MAX_DEPTH + " levels");
    }
    return switch (parser.currentToken()) {
      case START_OBJECT -> object(parser, depth + 1);
      case START_ARRAY -> array(parser, depth + 1);
      case VALUE_STRING -> Json.NODES.stringNode(text(parser));
      case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> number(parser);
      case VALUE_TRUE, VALUE_FALSE -> Json.NODES.booleanNode(parser.getBooleanValue());
      default -> Json.NODES.nullNode();
    };
  }

  private static JsonNode object(JsonParser parser, int depth) throws Malformed {
    ObjectNode object = Json.object();
    while (parser.nextToken() != JsonToken.END_OBJECT) {
      String name = text(parser);
      parser.nextToken();
      object.set(name, value(parser, depth));
    }
    return object;
  }

  private static JsonNode array(JsonParser parser, int depth) throws Malformed {
    ArrayNode array = Json.array();
    while (parser.nextToken() != JsonToken.END_ARRAY) {
      array.add(value(parser, depth));
    }
    return array;
  }

  private static String text(JsonParser parser) throws Malformed {
    String text = parser.getString();
    if (text.codePoints().anyMatch(point -> Character.getType(point) == Character.SURROGATE)) {
      throw new Malformed(parser, "a string holds half a surrogate pair");
    }
    return text;
  }

  private static JsonNode number(JsonParser parser) throws Malformed {
    String literal = parser.getString();
    double nearest = Double.parseDouble(literal);
    if (Double.isInfinite(nearest)) {
      throw new Malformed(parser, "a number is too big for a double");
    }
    if (parser.currentToken() == JsonToken.VALUE_NUMBER_INT) {
      return switch (parser.getNumberType()) {
        case INT -> Json.NODES.numberNode(parser.getIntValue());
        case LONG -> Json.NODES.numberNode(parser.getLongValue());
        default -> Json.NODES.numberNode(parser.getBigIntegerValue());
      };
    }
    // An exponent such as e-999999999 makes exact arithmetic as slow as a long literal does.
    boolean vanishes = nearest == 0 && (literal.contains("e") || literal.contains("E"));
    return Json.NODES.numberNode(
        vanishes || literal.length() > MAX_EXACT_NUMBER_LENGTH
            ? BigDecimal.valueOf(nearest)
            : new BigDecimal(literal));
  }
}
