package dev.docket.internal.cli.csv;

import static java.util.Objects.requireNonNullElse;

import java.math.BigDecimal;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Parses numbers as people write them. It never guesses the decimal mark. */
public final class NumberParser {
  /** How a spreadsheet writes a number that is too long to show. */
  static final String SHORTENED = "-?[1-9](?:[.,][0-9]+)?E\\+[0-9]{2,3}";

  /** From this many digits on, a spreadsheet shortens a number without being asked. */
  private static final int LONG_DIGITS = 12;

  private static final Pattern SCIENTIFIC =
      Pattern.compile("[+-]?[1-9](?:[.,](?<fraction>[0-9]+))?[eE]\\+?(?<exponent>[0-9]{1,3})");
  private static final int MAX_LENGTH = 200;
  private static final Pattern AMBIGUOUS = Pattern.compile("[+-]?[1-9][0-9]{0,2}[.,][0-9]{3}");
  private static final Pattern NEGATIVE = Pattern.compile("\\(([^+-]+)\\)|([^+-]+)-");

  /** The decimal mark. The other mark, a space or an apostrophe may group digits. */
  public enum DecimalMark {
    POINT('.', ','),
    COMMA(',', '.');

    private final Pattern form;

    DecimalMark(char decimal, char grouping) {
      // Indian notation groups digits in twos.
      form =
          Pattern.compile(
              "(?<sign>[+-]?)(?<whole>[0-9]*|[1-9][0-9]{0,2}(?:[G][0-9]{3})+|[1-9][0-9]?(?:[G][0-9]{2})+[G][0-9]{3})(?:[D](?<fraction>[0-9]+))?(?<exponent>(?<=[0-9])[eE][+-]?[0-9]{1,2})?(?<=[0-9])"
                  .replace("G", grouping + " '’")
                  .replace('D', decimal));
    }

    private @Nullable BigDecimal read(String plain) {
      Matcher parts = form.matcher(plain);
      if (plain.length() > MAX_LENGTH || !parts.matches()) {
        return null;
      }
      // Digits before an exponent are never grouped, so 1.275E+01 has one meaning.
      if (parts.group("exponent") != null && !parts.group("whole").matches("[0-9]*")) {
        return null;
      }
      String whole = parts.group("sign") + "0" + parts.group("whole").replaceAll("[^0-9]", "");
      String fraction = requireNonNullElse(parts.group("fraction"), "0");
      String exponent = requireNonNullElse(parts.group("exponent"), "");
      return new BigDecimal(whole + "." + fraction + exponent).stripTrailingZeros();
    }
  }

  private NumberParser() {}

  static boolean isAmbiguous(String text) {
    return AMBIGUOUS.matcher(text).matches();
  }

  static UnreadableCellException shortened() {
    return new UnreadableCellException(
        "is a long number that a spreadsheet has cut short, so its last digits are lost. Save it again from its source, with every digit.");
  }

  /** Whether the exponent stands for digits that the cell has lost. R's 1e+05 has lost none. */
  private static boolean isShortened(String plain) {
    Matcher parts = SCIENTIFIC.matcher(plain);
    if (!parts.matches()) {
      return false;
    }
    int exponent = Integer.parseInt(parts.group("exponent"));
    return exponent > requireNonNullElse(parts.group("fraction"), "").length()
        && (exponent + 1 >= LONG_DIGITS || plain.matches(SHORTENED));
  }

  static BigDecimal read(String text, @Nullable DecimalMark mark, boolean whole) {
    String plain = plain(text);
    if (isShortened(plain)) {
      throw shortened();
    }
    BigDecimal point = DecimalMark.POINT.read(plain);
    BigDecimal comma = DecimalMark.COMMA.read(plain);
    if (point == null && comma == null) {
      throw new UnreadableCellException(
          "is not a number. Keep units and words out of the cell, or leave it empty.");
    }
    if (mark == null && point != null && comma != null && point.compareTo(comma) != 0) {
      if (whole && (point.scale() > 0) != (comma.scale() > 0)) {
        return point.scale() > 0 ? comma : point;
      }
      throw new UnreadableCellException(
          "is ambiguous: it is %s with --decimal point, and %s with --decimal comma."
              .formatted(point.toPlainString(), comma.toPlainString()),
          "--decimal");
    }
    BigDecimal number =
        mark == DecimalMark.COMMA || (mark == null && point == null) ? comma : point;
    if (number == null) {
      throw new UnreadableCellException(
          "does not fit --decimal " + (mark == DecimalMark.COMMA ? "comma." : "point."));
    }
    return number;
  }

  /** Converts to ASCII digits and spaces, and moves any minus sign to the front. */
  private static String plain(String text) {
    String plain = CellReader.asciiForms(text).replace('−', '-');
    Matcher negative = NEGATIVE.matcher(plain);
    return negative.matches()
        ? "-" + requireNonNullElse(negative.group(1), negative.group(2))
        : plain;
  }
}
