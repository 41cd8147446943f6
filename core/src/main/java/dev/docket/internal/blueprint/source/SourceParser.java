package dev.docket.internal.blueprint.source;

import static java.util.Objects.requireNonNullElse;

import dev.docket.source.Position;
import dev.docket.source.ProgramSource;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.MatchResult;
import org.jspecify.annotations.Nullable;

/** Parses each file of one program, and merges their mappings by key. */
final class SourceParser {
  private final Map<String, List<String>> lines = new HashMap<>();
  private final List<SourceError> errors = new ArrayList<>();
  private final SourceTreeBuilder tree = new SourceTreeBuilder(errors);

  ParsedSource parse(ProgramSource source) {
    source
        .readError()
        .ifPresent(
            error ->
                errors.add(new SourceError(Position.startOf(error.file()), error.message(), true)));
    String firstFile = source.texts().keySet().stream().findFirst().orElse("blueprint");
    SourceNode.Mapping root = null;
    for (Map.Entry<String, String> file : source.texts().entrySet()) {
      SourceNode.Mapping next = tree.isOverLimit() ? null : parse(file.getKey(), file.getValue());
      if (next != null) {
        root = root == null ? next : merge(root, next, true);
      }
    }
    var empty = new SourceNode.Mapping(Position.startOf(firstFile), Map.of());
    return new ParsedSource(requireNonNullElse(root, empty), List.copyOf(errors), lines, false);
  }

  private SourceNode.@Nullable Mapping parse(String name, String content) {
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
      errors.add(
          (tree.isOverLimit() ? unreadable : withLikelyCause(unreadable, name, text)).toError());
    }
    return null;
  }

  private static @Nullable SourceNode document(String name, String text, SourceTreeBuilder tree) {
    return name.toLowerCase(Locale.ROOT).endsWith(".json")
        ? JsonSourceReader.read(name, text, tree)
        : YamlSourceReader.read(name, text, tree);
  }

  /** Blames a lookalike space if the text parses once those are replaced by ordinary spaces. */
  private static UnreadableSourceException withLikelyCause(
      UnreadableSourceException error, String name, String text) {
    MatchResult suspect =
        LookalikeSpaces.likelyCauseOfError(text, error.toError().position().line()).orElse(null);
    if (suspect == null) {
      return error;
    }
    try {
      document(name, LookalikeSpaces.replaceAll(text), new SourceTreeBuilder(new ArrayList<>()));
      return LookalikeSpaces.exceptionFor(name, text, suspect);
    } catch (UnreadableSourceException still) {
      return error;
    }
  }

  /** At the top, files may repeat what they agree on, such as the program's name. */
  private SourceNode.Mapping merge(
      SourceNode.Mapping first, SourceNode.Mapping second, boolean top) {
    Map<String, SourceNode.Entry> entries = new LinkedHashMap<>(first.entries());
    for (SourceNode.Entry entry : second.entries().values()) {
      SourceNode.Entry earlier = entries.putIfAbsent(entry.key(), entry);
      if (earlier == null) {
        continue;
      }
      if (earlier.value() instanceof SourceNode.Mapping left
          && entry.value() instanceof SourceNode.Mapping right) {
        SourceNode both = merge(left, right, false);
        entries.put(entry.key(), new SourceNode.Entry(entry.key(), earlier.position(), both));
      } else if (!top || !earlier.value().toJson().equals(entry.value().toJson())) {
        tree.reportDuplicate(earlier, entry);
      }
    }
    return new SourceNode.Mapping(first.position(), Collections.unmodifiableMap(entries));
  }
}
