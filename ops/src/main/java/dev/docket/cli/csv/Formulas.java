package dev.docket.cli.csv;

import java.util.regex.Pattern;

/**
 * Keeps a spreadsheet from running text, with a leading apostrophe. Text that looks guarded already
 * gets another, so that taking one off always restores it.
 */
final class Formulas {
  private static final Pattern RISKY =
      Pattern.compile("'*+(?:[\\t\\r\\n]|[\\s\\p{Z}\\p{C}]*+[=+\\-@＝＋－＠])");

  private Formulas() {}

  static String guard(String text) {
    return RISKY.matcher(text).lookingAt() ? "'" + text : text;
  }

  static String unguard(String cell) {
    return cell.startsWith("'") && RISKY.matcher(cell).lookingAt() ? cell.substring(1) : cell;
  }
}
