package dev.docket.internal.cli.load;

import java.util.function.Predicate;
import tools.jackson.databind.node.ObjectNode;

/** The rows of one file or database table, as payloads for one entity. */
public interface LoadSource {
  /**
   * One row's values.
   *
   * @param line where it begins in its file, or 0 if it comes from no file
   * @param payload has {@code id} if the row gives one, and null for a value that must be absent
   *     despite its default
   * @param literal the payload with a spreadsheet's formulas taken for text
   * @param unloaded by heading, the cells that no input takes and that creating would not restore
   */
  record Row(int number, int line, ObjectNode payload, ObjectNode literal, ObjectNode unloaded) {}

  LoadTarget target();

  /** Takes this source's errors. */
  LoadReport report();

  int countRows();

  /** Passes on each row that has no error, until the reader returns false. */
  void read(Predicate<Row> reader);

  /** The source's name for an input. */
  String heading(String input);

  /** Whether its command has {@code --batch}. */
  default boolean takesBatch() {
    return true;
  }

  /** Whether the user chose to leave the column out. */
  default boolean isIgnored(String heading) {
    return false;
  }
}
