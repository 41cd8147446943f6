package dev.docket.internal.cli.action;

import static java.util.stream.Collectors.joining;

import dev.docket.internal.cli.io.Terminal;
import dev.docket.internal.cli.io.TextTable;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Prints records, preflights and explanations as text. */
record RecordPrinter(Terminal terminal) {
  private static final String INDENT = "  ";

  void record(JsonNode record) {
    var table = new TextTable();
    if (record.has("error")) {
      refusal("Refused", record.path("error"), table);
    } else {
      terminal.line(
          record.path("deduped").asBoolean()
              ? "Committed earlier under this key. Nothing was repeated."
              : "Committed.");
      results(record, table);
    }
    for (JsonNode effects : record.path("cancelledEffects")) {
      table.add(
          "cancelled for good", "%s (%s)".formatted(text(effects, "name"), text(effects, "count")));
    }
    table
        .add("record", text(record, "recordId"))
        .add("position", text(record, "position"))
        .print(terminal, INDENT);
  }

  void preflight(JsonNode plan) {
    var table = new TextTable();
    if (plan.has("error")) {
      refusal("Would be refused", plan.path("error"), table);
    } else {
      terminal.line(text(plan.path("explanation"), "summary"));
      results(plan, table);
    }
    table.print(terminal, INDENT);
    checks(plan.path("explanation"));
    terminal.line("");
    terminal.line("Nothing was written.");
  }

  void explanation(JsonNode record) {
    terminal.line(text(record, "summary"));
    terminal.line("");
    var facts = new TextTable();
    for (String name : List.of("status", "at", "actor", "source", "position", "replay")) {
      if (record.has(name)) {
        facts.add(name, text(record, name));
      }
    }
    if (record.has("error")) {
      facts.add("error", text(record.path("error"), "code"));
    }
    facts.print(terminal, INDENT);
    section(
        "Request",
        record.path("commands"),
        (table, command) ->
            table.add(
                text(command, "action"),
                text(command, "id"),
                TextTable.pairs(command.path("payload")),
                command.path("abridged").asBoolean() ? "(abridged)" : ""));
    checks(record);
    section(
        "Changes",
        record.path("changes"),
        (table, change) ->
            table.add(
                text(change, "entity"),
                text(change, "id"),
                text(change, "field"),
                transition(change)));
    section(
        "Evidence",
        record.path("evidence"),
        (table, document) -> table.add(text(document, "name"), text(document, "sha256")));
    section(
        "Events",
        record.path("events"),
        (table, event) -> table.add(text(event, "name"), TextTable.pairs(event.path("payload"))));
    section(
        "Effects",
        record.path("effects"),
        (table, effect) ->
            table.add(
                text(effect, "name"),
                text(effect, "status"),
                "attempts: " + effect.path("attempts").size(),
                text(effect.path("error"), "message")));
  }

  private void refusal(String verdict, JsonNode error, TextTable table) {
    terminal.line("%s: %s: %s".formatted(verdict, text(error, "code"), text(error, "message")));
    if (error.at("/details/fields").size() > 1) {
      error.at("/details/fields").forEach(fault -> table.add("fault", text(fault, "message")));
    }
    if (error.has("token")) {
      table.add("check", text(error, "token"));
    }
    for (JsonNode remedy : error.path("remedies")) {
      String action = remedy.has("action") ? " (" + text(remedy, "action") + ")" : "";
      table.add("remedy", text(remedy, "label") + action);
    }
  }

  private static void results(JsonNode record, TextTable table) {
    for (JsonNode result : record.path("results")) {
      table.add("id", text(result, "id"));
      if (result.has("version")) {
        table.add("version", text(result, "version"));
      }
      if (!result.path("output").isEmpty()) {
        table.add("output", TextTable.pairs(result.path("output")));
      }
    }
    for (JsonNode event : record.path("events")) {
      table.add("event", text(event, "name") + " " + TextTable.pairs(event.path("payload")));
    }
    for (JsonNode effect : record.path("effects")) {
      table.add("effect", text(effect, "name") + " " + text(effect, "status"));
    }
  }

  private void checks(JsonNode explanation) {
    section("Checks", explanation.path("checks"), RecordPrinter::check);
  }

  private static void check(TextTable table, JsonNode check) {
    String expression = text(check, "expression").strip().replaceAll("\\s*\\n\\s*", " ");
    table.add(check.path("passed").asBoolean() ? "ok" : "FAILED", text(check, "stage"), expression);
    for (var read : check.path("values").properties()) {
      String value = read.getValue().isNull() ? "(none)" : TextTable.cell(read.getValue());
      table.add("", "", INDENT + read.getKey() + " = " + value);
    }
  }

  /** Only an auditor is told the values. */
  private static String transition(JsonNode change) {
    if (!change.hasNonNull("before") && !change.hasNonNull("after")) {
      return "";
    }
    return Stream.of("before", "after")
        .map(side -> change.hasNonNull(side) ? text(change, side) : "(none)")
        .collect(joining(" -> "));
  }

  private void section(String title, JsonNode entries, BiConsumer<TextTable, JsonNode> row) {
    if (!entries.isEmpty()) {
      terminal.line("");
      terminal.line(title);
      var table = new TextTable();
      entries.forEach(entry -> row.accept(table, entry));
      table.print(terminal, INDENT);
    }
  }

  private static String text(JsonNode object, String member) {
    return TextTable.cell(object.path(member));
  }
}
