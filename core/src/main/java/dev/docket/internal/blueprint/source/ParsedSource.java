package dev.docket.internal.blueprint.source;

import dev.docket.source.Position;
import dev.docket.source.ProgramSource;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/**
 * A program's files as one tree.
 *
 * @param root what could be parsed. An empty file is an empty mapping
 * @param lines of each file, by its name
 * @param isStored whether it is a revision from the log, to which no size limit applies
 */
public record ParsedSource(
    SourceNode.Mapping root,
    List<SourceError> errors,
    Map<String, List<String>> lines,
    boolean isStored) {
  /** Parses the files and merges them by key. It reports errors, and never throws. */
  public static ParsedSource of(ProgramSource source) {
    return new SourceParser().parse(source);
  }

  /** A revision from the log. It has no text, so all its values have one position. */
  public static ParsedSource ofStored(JsonNode program) {
    var position = Position.startOf("blueprint.json");
    return new ParsedSource(mapping(program, position), List.of(), Map.of(), true);
  }

  /** The text of the line that holds a position, or nothing if the file could not be read. */
  public String line(Position position) {
    List<String> file = lines.getOrDefault(position.file(), List.of());
    return position.line() <= file.size() ? file.get(position.line() - 1) : "";
  }

  /** Where the character at an offset into a text value stands, across quotes and folded lines. */
  public Position locate(SourceNode.Scalar scalar, int offset) {
    String text = scalar.value().asString("");
    int[] wanted =
        text.substring(0, Math.max(0, Math.min(offset + 1, text.length())))
            .codePoints()
            .filter(c -> !Character.isWhitespace(c))
            .toArray();
    Position start = scalar.position();
    List<String> file = lines.getOrDefault(start.file(), List.of());
    int matched = 0;
    for (int line = start.line(); line <= file.size() && wanted.length > 0; line++) {
      int[] written = file.get(line - 1).codePoints().toArray();
      int column = line == start.line() ? afterOpening(written, start.column() - 1) : 0;
      for (; column < written.length; column++) {
        if (written[column] == wanted[matched] && ++matched == wanted.length) {
          return new Position(start.file(), line, column + 1);
        }
      }
    }
    return start;
  }

  /** Steps over an opening quote, or the header of a block. */
  private static int afterOpening(int[] line, int column) {
    return switch (column < line.length ? line[column] : ' ') {
      case '"', '\'' -> column + 1;
      case '>', '|' -> line.length;
      default -> column;
    };
  }

  private static SourceNode.Mapping mapping(JsonNode object, Position position) {
    Map<String, SourceNode.Entry> entries = new LinkedHashMap<>();
    object.forEachEntry(
        (key, value) ->
            entries.put(key, new SourceNode.Entry(key, position, node(value, position))));
    return new SourceNode.Mapping(position, entries);
  }

  private static SourceNode node(JsonNode json, Position position) {
    if (json.isArray()) {
      return new SourceNode.Sequence(
          position, json.valueStream().map(item -> node(item, position)).toList());
    }
    return json.isObject() ? mapping(json, position) : new SourceNode.Scalar(position, json);
  }
}
