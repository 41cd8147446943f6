package dev.docket.internal.cli.load;

import dev.docket.internal.cli.csv.CellConventions;
import dev.docket.internal.cli.csv.CellReader;
import dev.docket.internal.cli.csv.CsvFile;
import dev.docket.internal.cli.csv.UnreadableCellException;
import dev.docket.internal.cli.io.CommandFailure;
import dev.docket.internal.cli.load.ColumnMatcher.Column;
import dev.docket.internal.json.Json;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * Turns a file's rows into payloads, and reports the errors that can be found without the server.
 */
final class CsvSource implements LoadSource {
  private static final Pattern TOTAL =
      Pattern.compile("(?i)\\s*((grand |sub-? ?)?totals?|sum):?\\s*");
  private static final Pattern WORD = Pattern.compile("\\p{L}");

  private final LoadTarget target;
  private final ColumnMatcher matcher;
  private final CsvFile csv;
  private final Predicate<CsvFile.Row> skipped;
  private final LoadReport report;
  private final Map<Column, CellReader> columns;
  private final Map<Column, CellReader> unloaded;
  private final Set<String> optionsNamed = new HashSet<>();
  private int rows;
  private int lastRow;

  /** How to read a file. */
  record Settings(
      Charset encoding,
      @Nullable Character separator,
      CellConventions conventions,
      Set<Integer> skippedRows,
      Map<String, Pattern> skippedCells) {}

  /** Reads the file's header, and reports its errors. */
  CsvSource(
      Path file, LoadTarget target, ColumnMatcher matcher, Settings settings, LoadReport report) {
    this.target = target;
    this.matcher = matcher;
    this.report = report;
    csv =
        CsvFile.open(file, settings.encoding(), settings.separator(), matcher::knows)
            .orElseThrow(
                () ->
                    new CommandFailure(
                        "%s: no line near the top is a header. It needs columns among: %s. See --column, --separator and --encoding."
                            .formatted(file, matcher.names())));
    if (csv.header().line() > 1) {
      report.note(
          "The header is in line " + csv.header().line() + ". What stands above it is left out.");
    }
    skipped = skipped(settings, csv.header());
    List<Column> loaded = matcher.match(csv.header(), report);
    columns = cellReaders(loaded, settings.conventions());
    unloaded = cellReaders(matcher.unloaded(csv.header(), loaded, report), settings.conventions());
  }

  private static Predicate<CsvFile.Row> skipped(Settings settings, CsvFile.Row header) {
    Predicate<CsvFile.Row> skipped = row -> settings.skippedRows().contains(row.number());
    List<String> headings = header.cells().stream().map(ColumnMatcher::key).toList();
    for (var test : settings.skippedCells().entrySet()) {
      int column = headings.indexOf(ColumnMatcher.key(test.getKey()));
      if (column < 0) {
        throw new CommandFailure(
            "--skip-where names %s, which is no heading."
                .formatted(LoadReport.quote(test.getKey())));
      }
      skipped = skipped.or(row -> test.getValue().matcher(row.cell(column).strip()).matches());
    }
    return skipped;
  }

  private static Map<Column, CellReader> cellReaders(
      List<Column> columns, CellConventions conventions) {
    Map<Column, CellReader> readers = new LinkedHashMap<>();
    for (Column column : columns) {
      readers.put(column, column.input().reader(conventions));
    }
    return readers;
  }

  @Override
  public LoadTarget target() {
    return target;
  }

  @Override
  public LoadReport report() {
    return report;
  }

  @Override
  public boolean isIgnored(String heading) {
    return matcher.isIgnored(heading);
  }

  @Override
  public int countRows() {
    csv.read(
        row -> {
          if (!skipped.test(row)) {
            rows++;
            lastRow = row.number();
          }
          return true;
        });
    return rows;
  }

  @Override
  public void read(Predicate<Row> reader) {
    csv.read(
        row -> skipped.test(row) || (!report.full() && parse(row).map(reader::test).orElse(true)));
  }

  @Override
  public String heading(String input) {
    return columns.keySet().stream()
        .filter(column -> column.name().equals(input))
        .map(Column::heading)
        .findFirst()
        .orElse(input);
  }

  /** Whether a column is loaded into the input. */
  boolean has(String input) {
    return columns.keySet().stream().anyMatch(column -> column.name().equals(input));
  }

  /** Reads any column of a row as text. The reader throws {@link UnreadableCellException}. */
  Optional<Function<Row, String>> text(String heading) {
    Predicate<Column> isNamed =
        column -> ColumnMatcher.key(column.heading()).equals(ColumnMatcher.key(heading));
    var cells = new CellReader("string", List.of(), new CellConventions(null, null, null, null));
    Stream<Function<Row, String>> inputs =
        columns.keySet().stream()
            .filter(isNamed)
            .map(column -> row -> row.payload().path(column.name()).asString(""));
    Stream<Function<Row, String>> others =
        unloaded.keySet().stream()
            .filter(isNamed)
            .map(
                column ->
                    row ->
                        cells.read(row.unloaded().path(column.heading()).asString("")).asString());
    return Stream.concat(inputs, others).findFirst();
  }

  void headerError(String message) {
    report.error(csv.header(), null, message);
  }

  private Optional<Row> parse(CsvFile.Row row) {
    String shapeError = shapeError(row);
    if (shapeError != null) {
      report.error(
          row,
          null,
          "%s If it is not data, leave it out with --skip-rows %s."
              .formatted(shapeError, row.number()));
      return Optional.empty();
    }
    return Optional.ofNullable(payload(row))
        .map(
            payload ->
                new Row(row.number(), row.line(), payload, literal(row, payload), unloaded(row)));
  }

  /** The payload with formulas taken for text, where that makes a difference. */
  private ObjectNode literal(CsvFile.Row row, ObjectNode payload) {
    ObjectNode literal = Json.object().setAll(payload);
    columns.forEach(
        (column, cells) -> {
          String cell = row.cell(column.index());
          if (cell.startsWith("=") && column.input().type().matches("string|ref")) {
            literal.put(column.name(), CellReader.text(cell));
          }
        });
    return literal;
  }

  private ObjectNode unloaded(CsvFile.Row row) {
    ObjectNode lost = Json.object();
    unloaded.forEach(
        (column, cells) -> {
          String cell = row.cell(column.index());
          if (CellReader.isEmpty(cell)
              ? isCleared(row, column.input())
              : !isDefault(column.input(), cells, cell)) {
            lost.put(column.heading(), cell);
          }
        });
    return lost;
  }

  private static boolean isDefault(ColumnTarget field, CellReader cells, String cell) {
    try {
      return field.defaultValue() != null && field.same(cells.read(cell), field.defaultValue());
    } catch (UnreadableCellException another) {
      return false;
    }
  }

  /** Returns null if a cell has an error. */
  private @Nullable ObjectNode payload(CsvFile.Row row) {
    ObjectNode payload = Json.object();
    boolean valid = true;
    for (var column : columns.entrySet()) {
      String text = row.cell(column.getKey().index());
      try {
        if (!CellReader.isEmpty(text)) {
          payload.set(column.getKey().name(), column.getValue().read(text));
        } else if (isCleared(row, column.getKey().input())) {
          payload.putNull(column.getKey().name());
        }
      } catch (UnreadableCellException unreadable) {
        // One option fixes a whole column, so report it once and leave room for other errors.
        if (unreadable.option() == null
            || optionsNamed.add(column.getKey().name() + unreadable.option())) {
          report.error(
              row,
              column.getKey().heading(),
              LoadReport.quote(text) + " " + unreadable.getMessage());
        }
        valid = false;
      }
    }
    return valid ? payload : null;
  }

  /** In a row that Docket exported, an empty cell is a value that is absent despite its default. */
  private boolean isCleared(CsvFile.Row row, ColumnTarget input) {
    return ColumnMatcher.isExport(csv.header())
        && !row.cell(1).isEmpty()
        && input.defaultValue() != null
        && !input.required();
  }

  /** Says why the row may not be a data row of the table, or returns null. */
  private @Nullable String shapeError(CsvFile.Row row) {
    CsvFile.Row header = csv.header();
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

  private static boolean isTotal(CsvFile.Row row) {
    List<String> filled = row.cells().stream().filter(cell -> !cell.isEmpty()).toList();
    return filled.size() > 1
        && filled.stream().anyMatch(TOTAL.asMatchPredicate())
        && filled.stream().filter(WORD.asPredicate()).count() == 1;
  }
}
