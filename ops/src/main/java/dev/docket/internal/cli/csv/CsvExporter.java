package dev.docket.internal.cli.csv;

import static java.util.stream.Collectors.joining;

import java.util.function.Function;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.QuoteMode;
import tools.jackson.databind.JsonNode;

/** Writes a query's pages as RFC 4180 text, which {@link CsvFile} reads back with no options. */
public final class CsvExporter {
  /** All text is quoted, or a spreadsheet that splits at semicolons would find cells inside it. */
  private static final CSVFormat TEXT =
      CSVFormat.RFC4180.builder().setQuoteMode(QuoteMode.ALL).get();

  private final boolean withByteOrderMark;
  private long rowsLeft;
  private boolean begun;

  public CsvExporter(long maxRows, boolean withByteOrderMark) {
    this.rowsLeft = maxRows;
    this.withByteOrderMark = withByteOrderMark;
  }

  /** The text of the next page. That of the first begins with the header. */
  public String lines(JsonNode page) {
    JsonNode fields = page.path("fields");
    var text = new StringBuilder();
    if (!begun) {
      text.append(withByteOrderMark ? "\uFEFF" : "");
      text.append(line(fields, field -> field.path("name").asString()));
      begun = true;
    }
    for (JsonNode row : page.path("rows")) {
      if (rowsLeft-- > 0) {
        text.append(line(fields, field -> cell(field, row.path(field.path("name").asString()))));
      }
    }
    return text.toString();
  }

  private static String line(JsonNode fields, Function<JsonNode, String> cell) {
    return fields.valueStream().map(cell).collect(joining(",", "", TEXT.getRecordSeparator()));
  }

  private static String cell(JsonNode field, JsonNode value) {
    if (value.isNull() || value.isMissingNode()) {
      return "";
    }
    if (field.path("type").asString().equals("file")) {
      return TEXT.format(FormulaEscaping.escape(value.path("name").asString()));
    }
    String text = value.isContainer() ? value.toString() : value.asString();
    return switch (field.path("type").asString()) {
      // 1.2340 is the same number as 1.234, and nobody takes it for a thousand.
      case "decimal" -> NumberParser.isAmbiguous(text) ? text + "0" : text;
      case "integer", "boolean", "date", "timestamp" -> text;
      default -> TEXT.format(FormulaEscaping.escape(text));
    };
  }
}
