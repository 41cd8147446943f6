package dev.docket.cli.load;

import java.util.function.UnaryOperator;
import tools.jackson.databind.JsonNode;

/** Tells the server's objections in the file's own rows and headings. */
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

  private void fault(Spool.Entry entry, String input, String message) {
    JsonNode value = entry.payload().path(input);
    findings.fault(
        entry.row(),
        entry.line(),
        headingOfInput.apply(input),
        (value.isValueNode() ? Findings.quote(value.asString()) + ": " : "") + message);
  }
}
