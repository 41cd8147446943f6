package dev.docket.source;

import dev.docket.internal.blueprint.source.JsonSourceReader;
import dev.docket.internal.blueprint.source.LookalikeSpaces;
import dev.docket.internal.blueprint.source.ProgramFiles;
import dev.docket.internal.blueprint.source.SourceError;
import dev.docket.internal.blueprint.source.SourceNode;
import dev.docket.internal.blueprint.source.SourceTreeBuilder;
import dev.docket.internal.blueprint.source.UnreadableSourceException;
import dev.docket.internal.blueprint.source.YamlSourceReader;
import dev.docket.internal.json.Json;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.MatchResult;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/**
 * The files of a program, read and merged by key. Reading never throws: what is wrong with a file
 * is among {@link #faults}, and linking reports it.
 */
public final class ProgramSource {
  /** For all the files of a program together. */
  public static final int MAX_BYTES = 4 * 1024 * 1024;

  public static final String TOO_LARGE = "A program has at most " + MAX_BYTES + " bytes.";

  private final Map<String, List<String>> lines = new LinkedHashMap<>();
  private final List<SourceError> faults = new ArrayList<>();
  private final SourceNode.Mapping root;

  private ProgramSource(Map<String, String> texts) {
    var tree = new SourceTreeBuilder(faults);
    SourceNode.Mapping merged = null;
    for (Map.Entry<String, String> file : texts.entrySet()) {
      SourceNode.Mapping next =
          tree.isOverLimit() ? null : parse(file.getKey(), file.getValue(), tree);
      if (next != null) {
        merged = merged == null ? next : merge(merged, next, tree, true);
      }
    }
    String first = texts.keySet().stream().findFirst().orElse("blueprint");
    root = merged != null ? merged : new SourceNode.Mapping(Position.startOf(first), Map.of());
  }

  private ProgramSource(UnreadableSourceException unreadable) {
    faults.add(unreadable.toError());
    root = new SourceNode.Mapping(unreadable.toError().position(), Map.of());
  }

  /**
   * Reads a file, or every .yaml, .yml and .json file under a folder in the order of their paths.
   * Hidden files and scenarios ({@code *.test.yaml}, and all under {@code tests/}) are left out.
   */
  public static ProgramSource read(Path path) {
    try {
      return new ProgramSource(ProgramFiles.read(path));
    } catch (UnreadableSourceException unreadable) {
      return new ProgramSource(unreadable);
    }
  }

  /** Reads JSON if the name ends in .json, and otherwise YAML. */
  public static ProgramSource ofText(String name, String text) {
    return ofTexts(Map.of(name, text));
  }

  /** Merges texts, given by file name, in the map's order. */
  public static ProgramSource ofTexts(Map<String, String> texts) {
    if (texts.values().stream().mapToLong(String::length).sum() > MAX_BYTES) {
      Position first = Position.startOf(texts.keySet().iterator().next());
      return new ProgramSource(new UnreadableSourceException(first, TOO_LARGE));
    }
    return new ProgramSource(texts);
  }

  /** Positions refer to the tree printed with one member on each line. */
  public static ProgramSource ofJson(JsonNode json) {
    String name = "blueprint.json";
    try {
      return new ProgramSource(
          Map.of(name, Json.MAPPER.writerWithDefaultPrettyPrinter().writeValueAsString(json)));
    } catch (JacksonException tooDeep) {
      return new ProgramSource(
          new UnreadableSourceException(Position.startOf(name), "It is nested too deeply."));
    }
  }

  /** What could be read. An empty file is an empty mapping. */
  public SourceNode.Mapping root() {
    return root;
  }

  public List<SourceError> faults() {
    return Collections.unmodifiableList(faults);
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

  private SourceNode.@Nullable Mapping parse(String name, String content, SourceTreeBuilder tree) {
    String text = content.startsWith("\uFEFF") ? content.substring(1) : content;
    lines.put(name, text.lines().toList());
    try {
      SourceNode node = document(name, text, tree);
      if (node instanceof SourceNode.Mapping mapping) {
        return mapping;
      }
      if (node != null && !node.toJson().isNull()) {
        throw new UnreadableSourceException(
            node.position(), "A file must hold a mapping of keys to values.");
      }
    } catch (UnreadableSourceException unreadable) {
      faults.add((tree.isOverLimit() ? unreadable : explained(unreadable, name, text)).toError());
    }
    return null;
  }

  private static @Nullable SourceNode document(String name, String text, SourceTreeBuilder tree) {
    return name.toLowerCase(Locale.ROOT).endsWith(".json")
        ? JsonSourceReader.read(name, text, tree)
        : YamlSourceReader.read(name, text, tree);
  }

  /** Blames a false space if the text can be read with true ones in their place. */
  private static UnreadableSourceException explained(
      UnreadableSourceException fault, String name, String text) {
    MatchResult suspect =
        LookalikeSpaces.likelyCauseOfError(text, fault.toError().position().line()).orElse(null);
    if (suspect == null) {
      return fault;
    }
    try {
      document(name, LookalikeSpaces.replaceAll(text), new SourceTreeBuilder(new ArrayList<>()));
      return LookalikeSpaces.exceptionFor(name, text, suspect);
    } catch (UnreadableSourceException still) {
      return fault;
    }
  }

  /** At the top, files may repeat what they agree on, such as the program's name. */
  private static SourceNode.Mapping merge(
      SourceNode.Mapping first, SourceNode.Mapping second, SourceTreeBuilder tree, boolean top) {
    Map<String, SourceNode.Entry> entries = new LinkedHashMap<>(first.entries());
    for (SourceNode.Entry entry : second.entries().values()) {
      SourceNode.Entry earlier = entries.putIfAbsent(entry.key(), entry);
      if (earlier == null) {
        continue;
      }
      if (earlier.value() instanceof SourceNode.Mapping left
          && entry.value() instanceof SourceNode.Mapping right) {
        SourceNode both = merge(left, right, tree, false);
        entries.put(entry.key(), new SourceNode.Entry(entry.key(), earlier.position(), both));
      } else if (!top || !earlier.value().toJson().equals(entry.value().toJson())) {
        tree.reportDuplicate(earlier, entry);
      }
    }
    return new SourceNode.Mapping(first.position(), Collections.unmodifiableMap(entries));
  }
}
