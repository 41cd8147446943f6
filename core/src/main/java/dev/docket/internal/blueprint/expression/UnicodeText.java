package dev.docket.internal.blueprint.expression;

import java.text.Normalizer;
import java.util.List;
import java.util.stream.Stream;

/** Unicode normalization and white space. */
public final class UnicodeText {
  /** Text below this is composed as it stands. */
  private static final char FIRST_MARK = 0x300;

  /** Text below this has one spelling. */
  private static final char FIRST_COMPOSITE = 0xC0;

  /** Normalizing takes time that grows with the square of a run of marks. No word has this many. */
  private static final int MAX_MARKS_IN_A_ROW = 100;

  private UnicodeText() {}

  /** The composed form, NFC. Text with more than 100 combining marks in a row is left as it is. */
  public static String compose(String text) {
    return isBelow(text, FIRST_MARK) ? text : normalize(text, Normalizer.Form.NFC);
  }

  /** The decomposed form, NFD, with the same exception. */
  public static String decompose(String text) {
    return normalize(text, Normalizer.Form.NFD);
  }

  /** Whether two texts differ at most in how they are composed. */
  public static boolean equivalent(String first, String second) {
    return first.equals(second) || compose(first).equals(compose(second));
  }

  /** The forms to look for among keys that are kept as spelled: as given, composed, decomposed. */
  public static List<String> spellings(String text) {
    return isBelow(text, FIRST_COMPOSITE)
        ? List.of(text)
        : Stream.of(text, compose(text), decompose(text)).distinct().toList();
  }

  /** Whether the text is empty or only white space. */
  public static boolean isBlank(String text) {
    for (int index = 0; index < text.length(); index++) {
      if (!isSpace(text.charAt(index))) {
        return false;
      }
    }
    return true;
  }

  /** Unicode's white space, which unlike Java's includes the no-break spaces. */
  public static boolean isSpace(char character) {
    return Character.isSpaceChar(character)
        || (character >= '\t' && character <= '\r')
        || character == 0x85;
  }

  private static boolean isBelow(String text, char bound) {
    for (int index = 0; index < text.length(); index++) {
      if (text.charAt(index) >= bound) {
        return false;
      }
    }
    return true;
  }

  private static String normalize(String text, Normalizer.Form form) {
    int marks = 0;
    for (int index = 0; index < text.length(); ) {
      int point = text.codePointAt(index);
      int type = Character.getType(point);
      boolean isMark =
          type == Character.NON_SPACING_MARK || type == Character.COMBINING_SPACING_MARK;
      marks = isMark ? marks + 1 : 0;
      if (marks > MAX_MARKS_IN_A_ROW) {
        return text;
      }
      index += Character.charCount(point);
    }
    return Normalizer.normalize(text, form);
  }

  /** The first code points of a text. */
  public static String truncate(String text, int codePoints) {
    return text.length() > codePoints && text.codePointCount(0, text.length()) > codePoints
        ? text.substring(0, text.offsetByCodePoints(0, codePoints))
        : text;
  }
}
