package dev.docket.internal.blueprint.expression.function;

import static dev.docket.internal.blueprint.expression.function.ParameterKind.INTEGER;
import static dev.docket.internal.blueprint.expression.function.ParameterKind.STRING;

import dev.docket.internal.blueprint.expression.ExpressionFailure;
import dev.docket.internal.blueprint.expression.RegexPatterns;
import dev.docket.internal.blueprint.expression.UnicodeText;
import dev.docket.internal.blueprint.expression.ValueLimits;
import dev.docket.internal.blueprint.expression.ValueType;
import dev.docket.internal.blueprint.expression.ValueType.Scalar;
import java.util.ArrayList;
import java.util.List;

/** CEL's string functions and its strings extension. Lengths and indexes count code points. */
final class TextFunctions {
  /** A naive search may compare the whole needle at every place, though very quickly. */
  private static final int SEARCH_COMPARISONS_PER_STEP = 256;

  private static final ValueType TEXTS = new ValueType.ListType(Scalar.STRING);

  private TextFunctions() {}

  static void addTo(FunctionLibrary library) {
    library.add("_+_", Scalar.STRING, TextFunctions::concatenate, STRING, STRING);
    library.add("size", Scalar.INTEGER, in -> length(in.text(0)), STRING);
    library.add("string", Scalar.STRING, in -> in.value(0), STRING);
    library.add("string", Scalar.STRING, in -> String.valueOf(in.bool(0)), ParameterKind.BOOLEAN);
    library.add("bool", Scalar.BOOLEAN, in -> in.value(0), ParameterKind.BOOLEAN);
    library.add("bool", Scalar.BOOLEAN, in -> parseBoolean(in.text(0)), STRING);
    library.add("lowerAscii", Scalar.STRING, in -> shiftCase(in.text(0), 'A', 'a'), STRING);
    library.add("upperAscii", Scalar.STRING, in -> shiftCase(in.text(0), 'a', 'A'), STRING);
    library.add("trim", Scalar.STRING, in -> trim(in.text(0)), STRING);
    library.add("charAt", Scalar.STRING, TextFunctions::charAt, STRING, INTEGER);
    library.add("substring", Scalar.STRING, TextFunctions::substring, STRING, INTEGER);
    library.add("substring", Scalar.STRING, TextFunctions::substring, STRING, INTEGER, INTEGER);
    library.add("padStart", Scalar.STRING, TextFunctions::padStart, STRING, INTEGER, STRING);
    library.add(
        "reverse", Scalar.STRING, in -> new StringBuilder(in.text(0)).reverse().toString(), STRING);
    library.add("format", Scalar.STRING, TextFormatter::format, STRING, ParameterKind.LIST);
    library.addParser("format", 0, TextFormatter::checkClauses);
    library.add("strings.quote", Scalar.STRING, TextFormatter::quote, STRING);
    addSearches(library);
  }

  private static void addSearches(FunctionLibrary library) {
    library.add(
        "startsWith", Scalar.BOOLEAN, in -> in.text(0).startsWith(in.text(1)), STRING, STRING);
    library.add("endsWith", Scalar.BOOLEAN, in -> in.text(0).endsWith(in.text(1)), STRING, STRING);
    library.add(
        "contains", Scalar.BOOLEAN, in -> chargeForSearch(in).contains(in.text(1)), STRING, STRING);
    Overload.Body matches = in -> RegexPatterns.finds(in.textToParse(1), in.text(0), in.budget());
    library.add("matches", Scalar.BOOLEAN, matches, STRING, STRING);
    library.addParser("matches", 1, RegexPatterns::compile);
    Overload.Body first = in -> indexOf(in, true);
    Overload.Body last = in -> indexOf(in, false);
    library.add("indexOf", Scalar.INTEGER, first, STRING, STRING);
    library.add("indexOf", Scalar.INTEGER, first, STRING, STRING, INTEGER);
    library.add("lastIndexOf", Scalar.INTEGER, last, STRING, STRING);
    library.add("lastIndexOf", Scalar.INTEGER, last, STRING, STRING, INTEGER);
    library.add("replace", Scalar.STRING, TextFunctions::replace, STRING, STRING, STRING);
    library.add("replace", Scalar.STRING, TextFunctions::replace, STRING, STRING, STRING, INTEGER);
    library.add("split", TEXTS, TextFunctions::split, STRING, STRING);
    library.add("split", TEXTS, TextFunctions::split, STRING, STRING, INTEGER);
  }

  private static String concatenate(CallArguments in) {
    String left = in.text(0);
    String right = in.text(1);
    ValueLimits.chargeForText((long) left.length() + right.length(), in.budget());
    return left + right;
  }

  private static boolean parseBoolean(String text) {
    return switch (text) {
      case "true", "True", "TRUE", "t", "1" -> true;
      case "false", "False", "FALSE", "f", "0" -> false;
      default -> throw new ExpressionFailure("bool() needs 'true' or 'false'");
    };
  }

  private static String shiftCase(String text, char from, char to) {
    char[] characters = text.toCharArray();
    for (int index = 0; index < characters.length; index++) {
      int letter = characters[index] - from;
      if (letter >= 0 && letter < 26) {
        characters[index] = (char) (to + letter);
      }
    }
    return new String(characters);
  }

  private static String trim(String text) {
    int start = 0;
    int end = text.length();
    while (start < end && UnicodeText.isSpace(text.charAt(start))) {
      start++;
    }
    while (start < end && UnicodeText.isSpace(text.charAt(end - 1))) {
      end--;
    }
    return text.substring(start, end);
  }

  private static String charAt(CallArguments in) {
    String text = in.text(0);
    int start = offset(text, in.integer(1));
    return start == text.length() ? "" : Character.toString(text.codePointAt(start));
  }

  private static String substring(CallArguments in) {
    String text = in.text(0);
    int start = offset(text, in.integer(1));
    int end = in.count() == 3 ? offset(text, in.integer(2)) : text.length();
    if (start > end) {
      throw new ExpressionFailure("substring() starts after its end");
    }
    return text.substring(start, end);
  }

  private static String padStart(CallArguments in) {
    String text = in.text(0);
    String filler = in.text(2);
    if (length(filler) != 1) {
      throw new ExpressionFailure("padStart() fills with one character");
    }
    long missing = Math.max(in.integer(1), length(text)) - length(text);
    ValueLimits.chargeForText(
        Math.addExact(text.length(), Math.multiplyExact(missing, filler.length())), in.budget());
    return filler.repeat((int) missing) + text;
  }

  private static long indexOf(CallArguments in, boolean forwards) {
    String text = chargeForSearch(in);
    int edge = forwards ? 0 : text.length();
    int from = in.count() == 3 ? offset(text, in.integer(2)) : edge;
    int found = forwards ? text.indexOf(in.text(1), from) : text.lastIndexOf(in.text(1), from);
    return found < 0 ? -1 : text.codePointCount(0, found);
  }

  private static String replace(CallArguments in) {
    String replacement = in.text(2);
    long limit = in.count() == 4 && in.integer(3) >= 0 ? in.integer(3) : Long.MAX_VALUE;
    List<String> parts = splitAtSeparator(in, limit, true);
    long kept = parts.stream().mapToLong(String::length).sum();
    ValueLimits.chargeForText(kept + (parts.size() - 1L) * replacement.length(), in.budget());
    return String.join(replacement, parts);
  }

  private static List<String> split(CallArguments in) {
    long limit = in.count() == 3 && in.integer(2) >= 0 ? in.integer(2) : Long.MAX_VALUE;
    return limit == 0 || (in.text(0).isEmpty() && in.text(1).isEmpty())
        ? List.of()
        : List.copyOf(splitAtSeparator(in, limit - 1, false));
  }

  /**
   * The first argument's pieces between occurrences of the second. An empty one occurs between code
   * points, and at both ends too if so asked.
   */
  private static List<String> splitAtSeparator(CallArguments in, long maxCuts, boolean atEnds) {
    String text = chargeForSearch(in);
    String separator = in.text(1);
    List<String> parts = new ArrayList<>();
    int start = 0;
    while (parts.size() < maxCuts) {
      int found =
          separator.isEmpty()
              ? nextGap(text, start, parts.isEmpty(), atEnds)
              : text.indexOf(separator, start);
      if (found < 0) {
        break;
      }
      in.budget().spend(1);
      parts.add(text.substring(start, found));
      start = found + separator.length();
    }
    parts.add(text.substring(start));
    return parts;
  }

  private static int nextGap(String text, int start, boolean first, boolean atEnds) {
    if (first && atEnds) {
      return 0;
    }
    if (start == text.length()) {
      return -1;
    }
    int gap = text.offsetByCodePoints(start, 1);
    return gap < text.length() || atEnds ? gap : -1;
  }

  /** Returns the first argument, after charging for a search in it for the second. */
  private static String chargeForSearch(CallArguments in) {
    String text = in.text(0);
    in.budget().spend((long) text.length() * in.text(1).length() / SEARCH_COMPARISONS_PER_STEP);
    return text;
  }

  private static long length(String text) {
    return text.codePointCount(0, text.length());
  }

  private static int offset(String text, long index) {
    if (index < 0 || index > length(text)) {
      throw new ExpressionFailure("an index lies outside its string");
    }
    return text.offsetByCodePoints(0, (int) index);
  }
}
