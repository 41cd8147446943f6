package dev.docket.internal.cli.load;

import dev.docket.error.Problem;
import dev.docket.internal.json.Json;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Words a row's errors in terms of the file's own rows and headings. */
record RowErrors(LoadReport report, UnaryOperator<String> headingOfInput) {

  void refused(RowSpool.Entry entry, Problem error) {
    String code = " (" + error.code() + ")";
    JsonNode fields = Json.tree(error.details()).path("fields");
    if (fields.isEmpty()) {
      String check = error.token() == null ? "" : " [" + error.token() + "]";
      error(entry, null, error.message() + code + check);
    }
    fields.forEach(
        field ->
            inputError(
                entry, field.path("field").asString(), field.path("message").asString() + code));
  }

  void idTaken(RowSpool.Entry entry, String input) {
    inputError(
        entry,
        input,
        "An instance with the id %s exists, with another value here. A load changes no instance."
            .formatted(LoadReport.quote(entry.id())));
  }

  void perhapsLoaded(RowSpool.Entry first, int rows, boolean takesBatch) {
    String more = rows == 1 ? "" : " The same holds for %,d more.".formatted(rows - 1);
    String batch = takesBatch ? " If not, say --batch NAME, which creates every row." : "";
    String message =
        first.named()
            ? "The id %s is taken by an instance that came from another source or another version of this one, and that has other values, is deleted, or is not all shown to you.%s If they are the same things, say --skip-existing. If not, give the rows other ids."
                .formatted(LoadReport.quote(first.id()), more)
            : "An equal row was loaded from another source, or another version of this one.%s If they are the same things, say --skip-existing.%s"
                .formatted(more, batch);
    error(first, null, message);
  }

  void perhapsApplied(RowSpool.Entry first, int rows) {
    String more = rows == 1 ? "" : " The same holds for %,d more.".formatted(rows - 1);
    error(
        first,
        null,
        "An equal row was applied from another file, or another version of this one.%s If they are the same things, say --skip-existing. If not, say --batch NAME, which applies every row."
            .formatted(more));
  }

  void unloaded(RowSpool.Entry entry, String heading) {
    error(
        entry,
        heading,
        "%1$s would be lost, since the action takes no such input. Say --column '%2$s=INPUT' or --ignore '%2$s'."
            .formatted(LoadReport.quote(entry.unloaded().path(heading).asString()), heading));
  }

  void uncleared(RowSpool.Entry entry, String input) {
    error(
        entry,
        headingOfInput.apply(input),
        "The exported value is absent, but create would give it the default, and you may not clear it with update.");
  }

  void referenceCycle(RowSpool.Entry entry, String input) {
    inputError(
        entry,
        input,
        "Its refs lead back to this row. That loads only if the ref is optional, and you may set it with update or are importing.");
  }

  private void inputError(RowSpool.Entry entry, String input, String message) {
    JsonNode value = entry.payload().path(input);
    error(
        entry,
        headingOfInput.apply(input),
        (value.isValueNode() && !value.isNull() ? LoadReport.quote(value.asString()) + ": " : "")
            + message);
  }

  private void error(RowSpool.Entry entry, @Nullable String heading, String message) {
    report.error(entry, heading, message);
  }
}
