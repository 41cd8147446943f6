package dev.docket.internal.blueprint.source;

import dev.docket.internal.json.Json;
import dev.docket.source.Position;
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
record JsonSourceReader(String file, SourceTreeBuilder tree, JsonParser parser) {

  /** The document, or null if the text holds none. */
  static @Nullable SourceNode read(String file, String text, SourceTreeBuilder tree) {
    try (JsonParser parser = Json.MAPPER.createParser(text)) {
      return new JsonSourceReader(file, tree, parser).document();
    } catch (JacksonException malformed) {
      String cause =
          malformed
              .getOriginalMessage()
              .replaceFirst("(?s) \\(([^(]*\\[Source:|not recognized as).*", "");
      throw new UnreadableSourceException(
          position(file, malformed.getLocation()), "This is not valid JSON: " + cause + ".");
    }
  }

  private @Nullable SourceNode document() {
    if (parser.nextToken() == null) {
      return null;
    }
    SourceNode root = value(1);
    if (parser.nextToken() != null) {
      throw new UnreadableSourceException(
          here(), "A file holds one JSON value, and this is a second.");
    }
    return root;
  }

  private SourceNode value(int depth) {
    Position position = here();
    tree.countValue(position, depth);
    return switch (parser.currentToken()) {
      case START_OBJECT -> mapping(position, depth);
      case START_ARRAY -> sequence(position, depth);
      case VALUE_STRING -> tree.text(position, parser.getString());
      case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> tree.number(position, parser.getString());
      default -> new SourceNode.Scalar(position, Json.parse(parser.getString()));
    };
  }

  private SourceNode mapping(Position position, int depth) {
    Map<String, SourceNode.Entry> entries = new LinkedHashMap<>();
    while (parser.nextToken() != JsonToken.END_OBJECT) {
      String key = parser.currentName();
      Position keyPosition = here();
      parser.nextToken();
      tree.put(entries, new SourceNode.Entry(key, keyPosition, value(depth + 1)));
    }
    return new SourceNode.Mapping(position, Collections.unmodifiableMap(entries));
  }

  private SourceNode sequence(Position position, int depth) {
    List<SourceNode> items = new ArrayList<>();
    while (parser.nextToken() != JsonToken.END_ARRAY) {
      items.add(value(depth + 1));
    }
    return new SourceNode.Sequence(position, List.copyOf(items));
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
