package dev.docket.internal.cli.load;

import static java.util.stream.Collectors.joining;

import dev.docket.internal.action.state.CaseFolding;
import dev.docket.internal.blueprint.grammar.Spelling;
import dev.docket.internal.cli.csv.CsvFile;
import dev.docket.internal.cli.io.CommandFailure;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Matches a file's headings to {@code id}, the action's inputs, and the keys that name an instance.
 */
final class ColumnMatcher {
  static final String ID = ColumnTarget.ID.name();

  private static final String VERSION = "version";

  private static final Pattern SPACING = Pattern.compile("[\\s\\p{Z}_-]+");

  private final LoadTarget loadTarget;
  private final List<ColumnTarget> inputs = new ArrayList<>();
  private final Map<String, String> renamed = new HashMap<>();
  private final Set<String> ignored;

  record Column(int index, String heading, ColumnTarget input) {
    String name() {
      return input.name();
    }
  }

  ColumnMatcher(LoadTarget loadTarget, Map<String, String> renamed, List<String> ignored) {
    this.loadTarget = loadTarget;
    inputs.add(ColumnTarget.ID);
    inputs.addAll(loadTarget.inputs());
    loadTarget.keys().stream().filter(key -> !loadTarget.takes(key.name())).forEach(inputs::add);
    renamed.forEach(
        (heading, name) -> {
          if (!hasInput(loadTarget, name)) {
            throw new CommandFailure(
                "--column: there is no input '%s'. There are: %s.".formatted(name, names()));
          }
          this.renamed.put(key(heading), name);
        });
    this.ignored = ignored.stream().map(ColumnMatcher::key).collect(Collectors.toSet());
  }

  static boolean hasInput(LoadTarget target, String name) {
    return name.equals(ID)
        || target.takes(name)
        || target.keys().stream().anyMatch(key -> key.name().equals(name));
  }

  String names() {
    return inputs.stream().map(ColumnTarget::name).collect(joining(", "));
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
   * Returns the columns that no input takes, each with its stored field if it has one. An export's
   * computed columns are left out.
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
        String name = heading.isEmpty() ? "column" + (index + 1) : heading;
        columns.add(new Column(index, name, field(heading).orElse(ColumnTarget.NONE)));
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
      List<ColumnTarget> found = candidates(heading);
      if (found.isEmpty()) {
        unknown.add(heading);
      } else if (isExport(header) && found.get(0).type().equals("file")) {
        report.note(
            "The column "
                + heading
                + " is left out, since an export holds only the names of files.");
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
    for (ColumnTarget input : loadTarget.inputs()) {
      String name = input.name();
      if (!matched.contains(name)) {
        missing.put(key(name), name);
        missing.put(key(input.label()), name);
        if (input.mustBeGiven()) {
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
          isComputed(heading) || field(heading).isPresent()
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

  /** Whether the heading is the version, a computed field, or a path through a ref. */
  private boolean isComputed(String heading) {
    return heading.equals(VERSION)
        || loadTarget.entity().fields().stream()
            .anyMatch(
                field ->
                    (field.computed() && heading.equals(field.name()))
                        || (field.shape().to() != null && heading.startsWith(field.name() + ".")));
  }

  private Optional<ColumnTarget> field(String heading) {
    return loadTarget.entity().fields().stream()
        .filter(field -> List.of(key(field.name()), key(field.label())).contains(key(heading)))
        .findFirst()
        .map(ColumnTarget::of);
  }

  /**
   * An exact name wins, then a name in any case, then a label. Last come a database's names for
   * keys: a ref's name or the entity's, followed by "id". A column that names an existing instance
   * may also be headed as in "order" or "order number".
   */
  private List<ColumnTarget> candidates(String heading) {
    String written = renamed.getOrDefault(key(heading), heading.strip());
    String key = key(written);
    String entity = loadTarget.name().substring(loadTarget.name().indexOf('.') + 1);
    return Stream.<Predicate<ColumnTarget>>of(
            input -> input.name().equals(written),
            input -> key(input.name()).equals(key),
            input -> key(input.label()).equals(key),
            input -> input.type().equals("ref") && key(input.name() + ID).equals(key),
            input -> input.name().equals(ID) && key(entity + ID).equals(key),
            input ->
                !loadTarget.creates()
                    && !loadTarget.takes(input.name())
                    && key(entity + (input.name().equals(ID) ? "" : input.name())).equals(key))
        .map(test -> inputs.stream().filter(test).toList())
        .filter(found -> !found.isEmpty())
        .findFirst()
        .orElse(List.of());
  }

  static String key(String heading) {
    return SPACING.matcher(CaseFolding.fold(heading)).replaceAll("");
  }
}
