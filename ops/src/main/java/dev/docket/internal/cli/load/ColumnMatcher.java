package dev.docket.internal.cli.load;

import static java.util.stream.Collectors.joining;

import dev.docket.internal.action.state.CaseFolding;
import dev.docket.internal.blueprint.grammar.Spelling;
import dev.docket.internal.cli.csv.CsvFile;
import dev.docket.internal.cli.io.CommandFailure;
import dev.docket.internal.json.Json;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/** Matches a file's headings to {@code id} and the inputs of {@code create}. */
final class ColumnMatcher {
  static final String ID = "id";

  private static final String VERSION = "version";

  private static final Pattern SPACING = Pattern.compile("[\\s\\p{Z}_-]+");

  private final LoadTarget loadTarget;
  private final List<JsonNode> inputs = new ArrayList<>();
  private final Map<String, String> renamed = new HashMap<>();
  private final Set<String> ignored;

  record Column(int index, String heading, JsonNode input) {
    String name() {
      return input.path("name").asString();
    }
  }

  ColumnMatcher(LoadTarget loadTarget, Map<String, String> renamed, List<String> ignored) {
    this.loadTarget = loadTarget;
    inputs.add(Json.object().put("name", ID).put("label", ID).put("type", "ref"));
    inputs.addAll(loadTarget.inputs());
    renamed.forEach(
        (heading, name) -> {
          if (inputs.stream().noneMatch(input -> input.path("name").asString().equals(name))) {
            throw new CommandFailure(
                "--column: there is no input '%s'. There are: %s.".formatted(name, names()));
          }
          this.renamed.put(key(heading), name);
        });
    this.ignored = ignored.stream().map(ColumnMatcher::key).collect(Collectors.toSet());
  }

  String names() {
    return inputs.stream().map(input -> input.path("name").asString()).collect(joining(", "));
  }

  boolean knows(String heading) {
    return !candidates(heading).isEmpty();
  }

  /** Whether these are the headings of {@code query --csv}, whose second cell is the version. */
  static boolean isExport(CsvFile.Row header) {
    return header.cell(0).equals(ID) && header.cell(1).equals(VERSION);
  }

  /** Whether {@code --ignore} names the column. */
  boolean isIgnored(String heading) {
    return ignored.contains(key(heading));
  }

  /**
   * Returns the columns that no input takes, each with its stored field or else a missing node. An
   * export's computed columns are left out.
   */
  List<Column> unloaded(CsvFile.Row header, List<Column> loaded, LoadReport report) {
    Set<Integer> taken = loaded.stream().map(Column::index).collect(Collectors.toSet());
    List<Column> columns = new ArrayList<>();
    List<String> computed = new ArrayList<>();
    for (int index = 0; index < header.width(); index++) {
      String heading = header.cell(index).strip();
      if (taken.contains(index)) {
        continue;
      }
      if (isExport(header) && isComputed(heading)) {
        computed.add(heading);
      } else {
        columns.add(
            new Column(
                index, heading.isEmpty() ? "column" + (index + 1) : heading, field(heading)));
      }
    }
    if (!computed.isEmpty()) {
      report.note(
          "Columns left out, since Docket works them out: " + String.join(", ", computed) + ".");
    }
    return columns;
  }

  List<Column> match(CsvFile.Row header, LoadReport report) {
    Map<String, Column> columns = new LinkedHashMap<>();
    List<String> unknown = new ArrayList<>();
    for (int index = 0; index < header.width(); index++) {
      String heading = header.cell(index).strip();
      if (heading.isEmpty() || isIgnored(heading)) {
        continue;
      }
      List<JsonNode> found = candidates(heading);
      if (found.isEmpty()) {
        unknown.add(heading);
      } else if (found.size() > 1) {
        report.error(
            header,
            heading,
            "Several inputs have this name or label. Choose one with --column '%s=NAME'."
                .formatted(heading));
      } else {
        var column = new Column(index, heading, found.get(0));
        if (columns.putIfAbsent(column.name(), column) != null) {
          report.error(
              header,
              heading,
              "An earlier column is %s too. Rename or remove one.".formatted(column.name()));
        }
      }
    }
    reportUnmatched(header, columns.keySet(), unknown, report);
    return List.copyOf(columns.values());
  }

  /** A misspelt heading is an error even if its column is empty. */
  private void reportUnmatched(
      CsvFile.Row header, Set<String> matched, List<String> unknown, LoadReport report) {
    Map<String, String> missing = new HashMap<>();
    for (JsonNode input : loadTarget.inputs()) {
      String name = input.path("name").asString();
      if (!matched.contains(name)) {
        missing.put(key(name), name);
        missing.put(key(input.path("label").asString()), name);
        if (input.path("required").asBoolean() && !input.has("default")) {
          report.error(
              header,
              null,
              "No column is headed %s, which is required. Add it, or use --column 'HEADING=%s'."
                  .formatted(name, name));
        }
      }
    }
    for (String heading : unknown) {
      String nearest =
          isComputed(heading) || !field(heading).isMissingNode()
              ? null
              : Spelling.nearest(key(heading), missing.keySet());
      if (nearest != null) {
        report.error(
            header,
            heading,
            "Did you mean %2$s? Say --column '%1$s=%2$s' or --ignore '%1$s'."
                .formatted(heading, missing.get(nearest)));
      }
    }
  }

  /** The version, a computed field, or a path through a ref. */
  private boolean isComputed(String heading) {
    int dot = heading.indexOf('.');
    return dot >= 0
        ? loadTarget.field(heading.substring(0, dot)).has("to")
        : heading.equals(VERSION) || loadTarget.field(heading).path("computed").asBoolean(false);
  }

  private JsonNode field(String heading) {
    return loadTarget
        .entity()
        .path("fields")
        .valueStream()
        .filter(
            field ->
                key(field.path("name").asString()).equals(key(heading))
                    || key(field.path("label").asString()).equals(key(heading)))
        .findFirst()
        .orElse(MissingNode.getInstance());
  }

  /** An exact name wins, then a name in any case, then a label. */
  private List<JsonNode> candidates(String heading) {
    String written = renamed.getOrDefault(key(heading), heading.strip());
    String key = key(written);
    return Stream.<Predicate<JsonNode>>of(
            input -> input.path("name").asString().equals(written),
            input -> key(input.path("name").asString()).equals(key),
            input -> key(input.path("label").asString()).equals(key))
        .map(test -> inputs.stream().filter(test).toList())
        .filter(found -> !found.isEmpty())
        .findFirst()
        .orElse(List.of());
  }

  private static String key(String heading) {
    return SPACING.matcher(CaseFolding.fold(heading)).replaceAll("");
  }
}
