package dev.docket.source;

import dev.docket.json.Json;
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

  static final String TOO_LARGE = "A program has at most " + MAX_BYTES + " bytes.";

  private final Map<String, List<String>> lines = new LinkedHashMap<>();
  private final List<SourceFault> faults = new ArrayList<>();
  private final Node.Mapping root;

  private ProgramSource(Map<String, String> texts) {
    var tree = new TreeBuilder(faults);
    Node.Mapping merged = null;
    for (Map.Entry<String, String> file : texts.entrySet()) {
      Node.Mapping next = tree.isSpent() ? null : parse(file.getKey(), file.getValue(), tree);
      if (next != null) {
        merged = merged == null ? next : merge(merged, next, tree, true);
      }
    }
    String first = texts.keySet().stream().findFirst().orElse("blueprint");
    root = merged != null ? merged : new Node.Mapping(Position.startOf(first), Map.of());
  }

  private ProgramSource(Unreadable unreadable) {
    faults.add(unreadable.fault());
    root = new Node.Mapping(unreadable.fault().position(), Map.of());
  }

  /**
   * Reads a file, or every .yaml, .yml and .json file under a folder in the order of their paths.
   * Hidden files and scenarios ({@code *.test.yaml}, and all under {@code tests/}) are left out.
   */
  public static ProgramSource read(Path path) {
    try {
      return new ProgramSource(ProgramFiles.read(path));
    } catch (Unreadable unreadable) {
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
      return new ProgramSource(new Unreadable(first, TOO_LARGE));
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
      return new ProgramSource(new Unreadable(Position.startOf(name), "It is nested too deeply."));
    }
  }

  /** What could be read. An empty file is an empty mapping. */
  public Node.Mapping root() {
    return root;
  }

  public List<SourceFault> faults() {
    return Collections.unmodifiableList(faults);
  }

  /** The text of the line that holds a position, or nothing if the file could not be read. */
  public String line(Position position) {
    List<String> file = lines.getOrDefault(position.file(), List.of());
    return position.line() <= file.size() ? file.get(position.line() - 1) : "";
  }

  /** Where the character at an offset into a text value stands, across quotes and folded lines. */
  public Position locate(Node.Scalar scalar, int offset) {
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

  private Node.@Nullable Mapping parse(String name, String content, TreeBuilder tree) {
    String text = content.startsWith("\uFEFF") ? content.substring(1) : content;
    lines.put(name, text.lines().toList());
    try {
      Node node = document(name, text, tree);
      if (node instanceof Node.Mapping mapping) {
        return mapping;
      }
      if (node != null && !node.toJson().isNull()) {
        throw new Unreadable(node.position(), "A file must hold a mapping of keys to values.");
      }
    } catch (Unreadable unreadable) {
      faults.add((tree.isSpent() ? unreadable : explained(unreadable, name, text)).fault());
    }
    return null;
  }

  private static @Nullable Node document(String name, String text, TreeBuilder tree) {
    return name.toLowerCase(Locale.ROOT).endsWith(".json")
        ? JsonReader.read(name, text, tree)
        : YamlReader.read(name, text, tree);
  }

  /** Blames a false space if the text can be read with true ones in their place. */
  private static Unreadable explained(Unreadable fault, String name, String text) {
    MatchResult suspect = FalseSpaces.causeOf(text, fault.fault().position().line()).orElse(null);
    if (suspect == null) {
      return fault;
    }
    try {
      document(name, FalseSpaces.replaced(text), new TreeBuilder(new ArrayList<>()));
      return FalseSpaces.refusal(name, text, suspect);
    } catch (Unreadable still) {
      return fault;
    }
  }

  /** At the top, files may repeat what they agree on, such as the program's name. */
  private static Node.Mapping merge(
      Node.Mapping first, Node.Mapping second, TreeBuilder tree, boolean top) {
    Map<String, Node.Entry> entries = new LinkedHashMap<>(first.entries());
    for (Node.Entry entry : second.entries().values()) {
      Node.Entry earlier = entries.putIfAbsent(entry.key(), entry);
      if (earlier == null) {
        continue;
      }
      if (earlier.value() instanceof Node.Mapping left
          && entry.value() instanceof Node.Mapping right) {
        Node both = merge(left, right, tree, false);
        entries.put(entry.key(), new Node.Entry(entry.key(), earlier.position(), both));
      } else if (!top || !earlier.value().toJson().equals(entry.value().toJson())) {
        tree.duplicate(earlier, entry);
      }
    }
    return new Node.Mapping(first.position(), Collections.unmodifiableMap(entries));
  }
}
