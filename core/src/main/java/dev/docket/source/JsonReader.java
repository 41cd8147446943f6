package dev.docket.source;

import dev.docket.json.Json;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.TokenStreamLocation;

/** Reads one JSON document into a tree that records the position of each value. */
final class JsonReader {
  private final String file;
  private final TreeBuilder tree;
  private final JsonParser parser;

  private JsonReader(String file, TreeBuilder tree, JsonParser parser) {
    this.file = file;
    this.tree = tree;
    this.parser = parser;
  }

  /** The document, or null if the text holds none. */
  static @Nullable Node read(String file, String text, TreeBuilder tree) {
    try (JsonParser parser = Json.MAPPER.createParser(text)) {
      return new JsonReader(file, tree, parser).document();
    } catch (JacksonException malformed) {
      String cause =
          malformed
              .getOriginalMessage()
              .replaceFirst("(?s) \\(([^(]*\\[Source:|not recognized as).*", "");
      throw new Unreadable(
          position(file, malformed.getLocation()), "This is not valid JSON: " + cause + ".");
    }
  }

  private @Nullable Node document() {
    if (parser.nextToken() == null) {
      return null;
    }
    Node root = value(1);
    if (parser.nextToken() != null) {
      throw new Unreadable(here(), "A file holds one JSON value, and this is a second.");
    }
    return root;
  }

  private Node value(int depth) {
    Position position = here();
    tree.enter(position, depth);
    return switch (parser.currentToken()) {
      case START_OBJECT -> mapping(position, depth);
      case START_ARRAY -> sequence(position, depth);
      case VALUE_STRING -> tree.text(position, parser.getString());
      case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> tree.number(position, parser.getString());
      default -> new Node.Scalar(position, Json.parse(parser.getString()));
    };
  }

  private Node mapping(Position position, int depth) {
    Map<String, Node.Entry> entries = new LinkedHashMap<>();
    while (parser.nextToken() != JsonToken.END_OBJECT) {
      String key = parser.currentName();
      Position keyPosition = here();
      parser.nextToken();
      tree.put(entries, new Node.Entry(key, keyPosition, value(depth + 1)));
    }
    return new Node.Mapping(position, Collections.unmodifiableMap(entries));
  }

  private Node sequence(Position position, int depth) {
    List<Node> items = new ArrayList<>();
    while (parser.nextToken() != JsonToken.END_ARRAY) {
      items.add(value(depth + 1));
    }
    return new Node.Sequence(position, List.copyOf(items));
  }

  private Position here() {
    return position(file, parser.currentTokenLocation());
  }

  private static Position position(String file, @Nullable TokenStreamLocation location) {
    return location == null
        ? Position.startOf(file)
        : new Position(
            file, Math.max(1, location.getLineNr()), Math.max(1, location.getColumnNr()));
  }
}
