package dev.docket.cli.csv;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Keeps a spreadsheet from running text or taking it for a long number, with a leading apostrophe.
 * Text that looks guarded already gets another, so that taking one off always restores it.
 */
final class Formulas {
  private static final Pattern RISKY =
      Pattern.compile(
          "'*+(?:[\\t\\r\\n]|[\\s\\p{Z}\\p{C}]*+[=+\\-@＝＋－＠]|" + Numbers.SHORTENED + "\\z)");
  private static final Pattern CONSTANT = Pattern.compile("=\"((?:[^\"]++|\"\")*+)\"");

  private Formulas() {}

  static String guard(String text) {
    return RISKY.matcher(text).lookingAt() ? "'" + text : text;
  }

  static String unguard(String cell) {
    return cell.startsWith("'") && RISKY.matcher(cell).lookingAt() ? cell.substring(1) : cell;
  }

  /** The text that a cell stands for. {@code ="0042"} is how a file keeps a number's zeros. */
  static String text(String cell) {
    Matcher constant = CONSTANT.matcher(cell);
    return constant.matches() ? constant.group(1).replace("\"\"", "\"") : unguard(cell);
  }
}
