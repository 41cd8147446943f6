package dev.docket.internal.cli.io;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/** Text in aligned columns. */
public final class TextTable {
  /** A longer cell runs past its column, so that one value doesn't widen every line. */
  private static final int MAX_COLUMN_WIDTH = 60;

  private static final Pattern WIDE =
      Pattern.compile(
          "[\\x{1100}-\\x{115F}\\x{2E80}-\\x{A4CF}\\x{AC00}-\\x{D7A3}\\x{F900}-\\x{FAFF}\\x{FF01}-\\x{FF60}\\x{1F300}-\\x{1FAFF}\\x{20000}-\\x{3FFFD}]");
  private static final Pattern UNSEEN = Pattern.compile("[\\p{Mn}\\p{Me}\\p{Cf}]");

  private final List<List<String>> rows = new ArrayList<>();
  private final BitSet rightAligned = new BitSet();

  public TextTable alignRight(int column) {
    rightAligned.set(column);
    return this;
  }

  public TextTable add(String... cells) {
    return add(List.of(cells));
  }

  public TextTable add(List<String> cells) {
    rows.add(cells.stream().map(Terminal::escape).toList());
    return this;
  }

  /** A value as a person reads it: text without quotes, and nothing for an absent one. */
  public static String cell(JsonNode value) {
    if (value.has("sha256") && value.has("name")) {
      return value.path("name").asString("") + " (" + value.path("bytes").asLong(0) + " bytes)";
    }
    return value.isContainer() ? value.toString() : value.isNull() ? "" : value.asString("");
  }

  /** An object's members as {@code name=value}. */
  public static String pairs(JsonNode object) {
    return object
        .propertyStream()
        .map(member -> member.getKey() + "=" + cell(member.getValue()))
        .collect(joining(", "));
  }

  public void print(Terminal terminal, String indent) {
    int[] widths = new int[rows.stream().mapToInt(List::size).max().orElse(0)];
    for (List<String> row : rows) {
      for (int column = 0; column < row.size(); column++) {
        widths[column] =
            Math.max(widths[column], Math.min(width(row.get(column)), MAX_COLUMN_WIDTH));
      }
    }
    for (List<String> row : rows) {
      var line = new StringBuilder(indent);
      for (int column = 0; column < row.size(); column++) {
        String text = row.get(column);
        String padding = " ".repeat(Math.max(0, widths[column] - width(text)));
        line.append(rightAligned.get(column) ? padding + text : text + padding).append("  ");
      }
      terminal.line(line.toString().stripTrailing());
    }
  }

  private static int width(String text) {
    String seen = UNSEEN.matcher(text).replaceAll("");
    return seen.codePointCount(0, seen.length()) + (int) WIDE.matcher(seen).results().count();
  }
}
