package dev.docket.cli.load;

import static java.util.stream.Collectors.joining;

import dev.docket.blueprint.Values;
import dev.docket.cli.CommandFailure;
import dev.docket.cli.csv.Cells;
import dev.docket.cli.csv.Sheet;
import dev.docket.cli.csv.Unreadable;
import dev.docket.identity.Names;
import dev.docket.json.Json;
import dev.docket.readmodel.Progress;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Turns a file's rows into payloads, and reports the errors that can be found without the server.
 */
final class RowReader {
  private static final Pattern TOTAL =
      Pattern.compile("(?i)\\s*((grand |sub-? ?)?totals?|sum):?\\s*");
  private static final Pattern WORD = Pattern.compile("\\p{L}");

  private final Sheet sheet;
  private final Set<Integer> skipped;
  private final Findings findings;
  private final Map<Columns.Column, Cells> columns = new LinkedHashMap<>();
  private final Map<Columns.Column, Cells> unloaded = new LinkedHashMap<>();
  private final Set<String> optionsNamed = new HashSet<>();
  private int rows;
  private int lastRow;

  RowReader(
      Sheet sheet,
      List<Columns.Column> columns,
      List<Columns.Column> unloaded,
      Load.Settings settings,
      Findings findings) {
    this.sheet = sheet;
    this.skipped = settings.skippedRows();
    this.findings = findings;
    columns.forEach(
        column -> this.columns.put(column, new Cells(column.input(), settings.conventions())));
    unloaded.forEach(
        column -> this.unloaded.put(column, new Cells(column.input(), settings.conventions())));
  }

  /** Counts the rows in a first pass over the file. */
  int survey() {
    sheet.read(
        row -> {
          if (!skipped.contains(row.number())) {
            rows++;
            lastRow = row.number();
          }
          return true;
        });
    return rows;
  }

  void readInto(Spool spool, Identities identities, Progress progress) {
    int[] left = {rows};
    sheet.read(
        row -> {
          if (!skipped.contains(row.number())) {
            if (left[0]-- == 0) {
              throw changed();
            }
            entry(row, identities).ifPresent(spool::add);
            progress.reached(rows - left[0], rows);
          }
          return !findings.full();
        });
    if (left[0] > 0 && !findings.full()) {
      throw changed();
    }
  }

  private CommandFailure changed() {
    return new CommandFailure(sheet.file() + ": changed while it was read. Nothing was written.");
  }

  /** The file's name for an input, if it has one. */
  String heading(String input) {
    return columns.keySet().stream()
        .filter(column -> column.name().equals(input))
        .map(Columns.Column::heading)
        .findFirst()
        .orElse(input);
  }

  private Optional<Spool.Entry> entry(Sheet.Row row, Identities identities) {
    String misfit = misfit(row);
    if (misfit != null) {
      findings.fault(
          row,
          null,
          "%s If it is not data, leave it out with --skip-rows %s."
              .formatted(misfit, row.number()));
      return Optional.empty();
    }
    ObjectNode payload = payload(row);
    if (payload == null) {
      return Optional.empty();
    }
    ObjectNode literal = literal(row, payload);
    JsonNode id = payload.remove(Columns.ID);
    if (id != null && !Names.isValid(id.asString(), Values.MAX_ID_LENGTH)) {
      findings.fault(row, heading(Columns.ID), "An id " + Names.rule(Values.MAX_ID_LENGTH) + ".");
      return Optional.empty();
    }
    var entry =
        new Spool.Entry(
            row.number(),
            row.line(),
            id == null
                ? identities.next(payload, literal)
                : identities.named(id.asString(), literal.path(Columns.ID).asString()),
            id != null,
            payload,
            unloaded(row));
    Identities.Collision collision = identities.claim(entry).orElse(null);
    if (collision != null) {
      String headings = collision.fields().stream().map(this::heading).collect(joining(" and "));
      String values =
          collision.fields().stream()
              .map(field -> Findings.quote(payload.path(field).asString(entry.id())))
              .collect(joining(" and "));
      findings.fault(
          row,
          headings,
          "%s must be unique, and is in row %s too.".formatted(values, collision.earlierRow()));
      return Optional.empty();
    }
    return Optional.of(entry);
  }

  /** The payload with formulas taken for text, where that makes a difference. */
  private ObjectNode literal(Sheet.Row row, ObjectNode payload) {
    ObjectNode literal = Json.object().setAll(payload);
    columns.forEach(
        (column, cells) -> {
          String cell = row.cell(column.index());
          if (cell.startsWith("=")
              && column.input().path("type").asString().matches("string|ref")) {
            literal.put(column.name(), Cells.text(cell));
          }
        });
    return literal;
  }

  private ObjectNode unloaded(Sheet.Row row) {
    ObjectNode lost = Json.object();
    unloaded.forEach(
        (column, cells) -> {
          String cell = row.cell(column.index());
          if (Cells.isEmpty(cell)
              ? isCleared(row, column.input())
              : !isDefault(column.input(), cells, cell)) {
            lost.put(column.heading(), cell);
          }
        });
    return lost;
  }

  private static boolean isDefault(JsonNode field, Cells cells, String cell) {
    try {
      return field.has("default") && Cells.same(field, cells.read(cell), field.path("default"));
    } catch (Unreadable another) {
      return false;
    }
  }

  /** Returns null if a cell has an error. */
  private @Nullable ObjectNode payload(Sheet.Row row) {
    ObjectNode payload = Json.object();
    boolean sound = true;
    for (var column : columns.entrySet()) {
      String text = row.cell(column.getKey().index());
      try {
        if (!Cells.isEmpty(text)) {
          payload.set(column.getKey().name(), column.getValue().read(text));
        } else if (isCleared(row, column.getKey().input())) {
          payload.putNull(column.getKey().name());
        }
      } catch (Unreadable unreadable) {
        // One option fixes a whole column, so report it once and leave room for other errors.
        if (unreadable.option() == null
            || optionsNamed.add(column.getKey().name() + unreadable.option())) {
          findings.fault(
              row, column.getKey().heading(), Findings.quote(text) + " " + unreadable.getMessage());
        }
        sound = false;
      }
    }
    return sound ? payload : null;
  }

  /** In a row that Docket exported, an empty cell is a value that is absent despite its default. */
  private boolean isCleared(Sheet.Row row, JsonNode input) {
    return Columns.isExport(sheet.header())
        && !row.cell(1).isEmpty()
        && input.has("default")
        && !input.path("required").asBoolean();
  }

  /** Says why the row may not be a data row of the table, or returns null. */
  private @Nullable String misfit(Sheet.Row row) {
    Sheet.Row header = sheet.header();
    if (row.width() > header.width()) {
      return "The row has %s cells, and the header %s. A cell that holds the separator needs quotes."
          .formatted(row.width(), header.width());
    }
    if (row.cells().size() < header.width()) {
      return "The row ends after %s of the header's %s cells."
          .formatted(row.cells().size(), header.width());
    }
    if (header.width() > 1
        && columns.keySet().stream()
            .allMatch(column -> row.cell(column.index()).equals(header.cell(column.index())))) {
      return "The row repeats the header.";
    }
    if (columns.keySet().stream().allMatch(column -> row.cell(column.index()).isEmpty())) {
      return "The row has values only in columns that are left out.";
    }
    if (row.number() == lastRow && rows > 1 && isTotal(row)) {
      return "The row looks like a total. If it is data, move it above the last row.";
    }
    return null;
  }

  private static boolean isTotal(Sheet.Row row) {
    List<String> filled = row.cells().stream().filter(cell -> !cell.isEmpty()).toList();
    return filled.size() > 1
        && filled.stream().anyMatch(TOTAL.asMatchPredicate())
        && filled.stream().filter(WORD.asPredicate()).count() == 1;
  }
}
