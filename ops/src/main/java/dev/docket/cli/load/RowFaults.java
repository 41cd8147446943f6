package dev.docket.cli.load;

import java.util.function.UnaryOperator;
import tools.jackson.databind.JsonNode;

/** Words a row's errors in terms of the file's own rows and headings. */
final class RowFaults {
  private final Findings findings;
  private final UnaryOperator<String> headingOfInput;

  RowFaults(Findings findings, UnaryOperator<String> headingOfInput) {
    this.findings = findings;
    this.headingOfInput = headingOfInput;
  }

  void refused(Spool.Entry entry, JsonNode error) {
    String code = " (" + error.path("code").asString() + ")";
    JsonNode fields = error.at("/details/fields");
    if (fields.isEmpty()) {
      String check = error.has("token") ? " [" + error.path("token").asString() + "]" : "";
      findings.fault(
          entry.row(), entry.line(), null, error.path("message").asString() + code + check);
    }
    fields.forEach(
        field ->
            fault(entry, field.path("field").asString(), field.path("message").asString() + code));
  }

  void anotherInstance(Spool.Entry entry, String input) {
    fault(
        entry,
        input,
        "An instance with the id %s exists, with another value here. A load changes no instance."
            .formatted(Findings.quote(entry.id())));
  }

  void perhapsLoaded(Spool.Entry first, int rows) {
    String more = rows == 1 ? "" : " The same holds for %,d more.".formatted(rows - 1);
    String message =
        first.named()
            ? "The id %s is taken by an instance that this file did not create, and that has other values, is deleted, or is not all shown to you.%s If they are the same things, say --skip-existing. If not, give the rows other ids."
                .formatted(Findings.quote(first.id()), more)
            : "An equal row was loaded from another file, or another version of this one.%s If they are the same things, say --skip-existing. If not, say --batch NAME, which creates every row."
                .formatted(more);
    findings.fault(first.row(), first.line(), null, message);
  }

  void unloaded(Spool.Entry entry, String heading) {
    findings.fault(
        entry.row(),
        entry.line(),
        heading,
        "%1$s would be lost, since create takes no such input. Say --column '%2$s=INPUT' or --ignore '%2$s'."
            .formatted(Findings.quote(entry.unloaded().path(heading).asString()), heading));
  }

  void uncleared(Spool.Entry entry, String input) {
    findings.fault(
        entry.row(),
        entry.line(),
        headingOfInput.apply(input),
        "The exported value is absent, but create would give it the default, and you may not clear it with update.");
  }

  void ring(Spool.Entry entry, String input) {
    fault(
        entry,
        input,
        "Its refs lead back to this row. That loads only if the ref is optional and you may set it with update.");
  }

  private void fault(Spool.Entry entry, String input, String message) {
    JsonNode value = entry.payload().path(input);
    findings.fault(
        entry.row(),
        entry.line(),
        headingOfInput.apply(input),
        (value.isValueNode() && !value.isNull() ? Findings.quote(value.asString()) + ": " : "")
            + message);
  }
}
