package dev.docket.cli.load;

import dev.docket.cli.csv.Sheet;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Collects a file's errors, by row and column, and notes for the user. */
public final class Findings {
  /** Checking stops after this many errors. */
  public static final int MAX_FAULTS = 100;

  private static final int MAX_QUOTED_CHARACTERS = 60;

  private final Path file;
  private final List<Fault> faults = new ArrayList<>();
  private final List<String> notes = new ArrayList<>();

  public record Fault(int row, int line, @Nullable String column, String message) {}

  public Findings(Path file) {
    this.file = file;
  }

  void fault(int row, int line, @Nullable String column, String message) {
    if (!full()) {
      faults.add(new Fault(row, line, column, message));
    }
  }

  void fault(Sheet.Row row, @Nullable String column, String message) {
    fault(row.number(), row.line(), column, message);
  }

  void note(String note) {
    notes.add(note);
  }

  public boolean full() {
    return faults.size() >= MAX_FAULTS;
  }

  public List<Fault> faults() {
    return faults.stream().sorted(Comparator.comparingInt(Fault::row)).toList();
  }

  public List<String> notes() {
    return List.copyOf(notes);
  }

  public String describe(Fault fault) {
    return "%s:%s: row %s%s: %s"
        .formatted(
            file,
            fault.line(),
            fault.row(),
            fault.column() == null ? "" : ", column " + fault.column(),
            fault.message());
  }

  static String quote(String text) {
    return '"'
        + (text.length() > MAX_QUOTED_CHARACTERS
            ? text.substring(0, MAX_QUOTED_CHARACTERS) + "…"
            : text)
        + '"';
  }
}
