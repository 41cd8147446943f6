package dev.docket.internal.cli.load;

import dev.docket.internal.cli.csv.CsvFile;
import dev.docket.internal.support.Excerpts;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Collects a file's errors, by row and column, and notes for the user. */
final class LoadReport {
  /** Checking stops after this many errors. */
  static final int MAX_ERRORS = 100;

  private static final int MAX_QUOTED_CHARACTERS = 60;

  private final Path file;
  private final List<RowError> errors = new ArrayList<>();
  private final List<String> notes = new ArrayList<>();

  record RowError(int row, int line, @Nullable String column, String message) {}

  LoadReport(Path file) {
    this.file = file;
  }

  void error(int row, int line, @Nullable String column, String message) {
    if (!full()) {
      errors.add(new RowError(row, line, column, message));
    }
  }

  void error(CsvFile.Row row, @Nullable String column, String message) {
    error(row.number(), row.line(), column, message);
  }

  void note(String note) {
    notes.add(note);
  }

  boolean full() {
    return errors.size() >= MAX_ERRORS;
  }

  List<RowError> errors() {
    return errors.stream().sorted(Comparator.comparingInt(RowError::row)).toList();
  }

  List<String> notes() {
    return List.copyOf(notes);
  }

  String describe(RowError error) {
    String column = error.column() == null ? "" : ", column " + error.column();
    return "%s:%s: row %s%s: %s"
        .formatted(file, error.line(), error.row(), column, error.message());
  }

  static String quote(String text) {
    return '"' + Excerpts.shorten(text, MAX_QUOTED_CHARACTERS) + '"';
  }
}
