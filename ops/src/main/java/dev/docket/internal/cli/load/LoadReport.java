package dev.docket.internal.cli.load;

import dev.docket.internal.cli.csv.CsvFile;
import dev.docket.internal.request.Excerpts;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Collects a load's errors, by source, row and column, and notes for the user. */
public final class LoadReport {
  /** Checking stops after this many errors. */
  static final int MAX_ERRORS = 100;

  private static final int MAX_QUOTED_CHARACTERS = 60;

  private final String source;
  private final boolean oneOfSeveral;
  private final List<RowError> errors;
  private final List<String> notes;

  /** A row from a database has no line, and is known by its id. */
  record RowError(
      String source,
      int row,
      int line,
      @Nullable String id,
      @Nullable String column,
      String message) {
    String describe() {
      String place =
          line > 0
              ? "%s:%s: row %s".formatted(source, line, row)
              : id != null ? source + ": id " + id : row > 0 ? source + ": row " + row : source;
      return place + (column == null ? "" : ", column " + column) + ": " + message;
    }
  }

  public LoadReport(String source) {
    this(source, false, new ArrayList<>(), new ArrayList<>());
  }

  private LoadReport(
      String source, boolean oneOfSeveral, List<RowError> errors, List<String> notes) {
    this.source = source;
    this.oneOfSeveral = oneOfSeveral;
    this.errors = errors;
    this.notes = notes;
  }

  /** A view that adds to this report in the name of one of several sources. */
  public LoadReport of(String part) {
    return new LoadReport(part, true, errors, notes);
  }

  String source() {
    return source;
  }

  /** Row 0 stands for the source as a whole. */
  public void error(int row, int line, @Nullable String column, String message) {
    add(new RowError(source, row, line, null, column, message));
  }

  void error(CsvFile.Row row, @Nullable String column, String message) {
    error(row.number(), row.line(), column, message);
  }

  void error(RowSpool.Entry entry, @Nullable String column, String message) {
    String id = entry.named() ? entry.id() : null;
    add(new RowError(source, entry.row(), entry.line(), id, column, message));
  }

  private void add(RowError error) {
    if (!full()) {
      errors.add(error);
    }
  }

  public void note(String note) {
    notes.add(oneOfSeveral ? source + ": " + note : note);
  }

  boolean full() {
    return errors.size() >= MAX_ERRORS;
  }

  List<RowError> errors() {
    return errors.stream()
        .sorted(Comparator.comparing(RowError::source).thenComparingInt(RowError::row))
        .toList();
  }

  /** The last line of a load that its errors kept from starting. */
  String nothingWritten() {
    String count = errors.size() + (errors.size() == 1 ? " fault" : " faults");
    return count + (full() ? ", after which the check stopped" : "") + ". Nothing was written.";
  }

  List<String> notes() {
    return List.copyOf(notes);
  }

  static String quote(String text) {
    return '"' + Excerpts.shorten(text, MAX_QUOTED_CHARACTERS) + '"';
  }
}
