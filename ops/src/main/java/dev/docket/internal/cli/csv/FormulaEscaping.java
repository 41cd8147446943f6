package dev.docket.internal.cli.csv;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Escapes text with a leading apostrophe, so that a spreadsheet neither runs it as a formula nor
 * shortens it as a number. Text that already looks escaped gets another apostrophe, so removing one
 * always restores it.
 */
final class FormulaEscaping {
  private static final Pattern RISKY =
      Pattern.compile(
          "'*+(?:[\\t\\r\\n]|[\\s\\p{Z}\\p{C}]*+[=+\\-@＝＋－＠]|" + NumberParser.SHORTENED + "\\z)");
  private static final Pattern CONSTANT = Pattern.compile("=\"((?:[^\"]++|\"\")*+)\"");

  private FormulaEscaping() {}

  static String escape(String text) {
    return RISKY.matcher(text).lookingAt() ? "'" + text : text;
  }

  static String unescape(String cell) {
    return cell.startsWith("'") && RISKY.matcher(cell).lookingAt() ? cell.substring(1) : cell;
  }

  /** The text that a cell stands for. {@code ="0042"} is how a file keeps a number's zeros. */
  static String text(String cell) {
    Matcher constant = CONSTANT.matcher(cell);
    return constant.matches() ? constant.group(1).replace("\"\"", "\"") : unescape(cell);
  }
}
