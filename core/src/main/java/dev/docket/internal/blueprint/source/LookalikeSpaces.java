package dev.docket.internal.blueprint.source;

import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Finds characters that look like a space or are invisible, but which YAML and JSON treat as
 * letters. They usually arrive in text that was copied from a web page or an email.
 */
public final class LookalikeSpaces {
  private static final String SPACE = "[\\p{Zs}\\u200B\\u2060\\uFEFF&&[^ ]]";
  private static final Pattern ANY = Pattern.compile(SPACE);
  private static final Pattern AT_EDGE = Pattern.compile("^" + SPACE + "|" + SPACE + "(?=#|\\z)");
  private static final Pattern AFTER_INDICATOR = Pattern.compile("(?<=^-|:)" + SPACE);
  private static final Pattern IN_LAYOUT = Pattern.compile("(?m)(?<=^|[-:,\\[\\]{}\"' ])" + SPACE);

  private LookalikeSpaces() {}

  public static Optional<MatchResult> findFirst(String text) {
    return ANY.matcher(text).results().findFirst();
  }

  /** The error message for a character that was found. */
  public static String describe(MatchResult found) {
    char character = found.group().charAt(0);
    return "There is a %s (U+%04X) here. Replace it with an ordinary space, or remove it."
        .formatted(character == '\u00A0' ? "no-break space" : "special space", (int) character);
  }

  static String replaceAll(String text) {
    return ANY.matcher(text).replaceAll(" ");
  }

  /**
   * Finds one that turned intended layout into part of the unquoted scalar between these offsets.
   * If the scalar follows a key on its line, a colon inside it is ordinary text and is ignored.
   */
  static Optional<MatchResult> findInPlainScalar(String text, int start, int end) {
    int before = start - 1;
    while (before >= 0 && text.charAt(before) == ' ') {
      before--;
    }
    boolean followsKey = before >= 0 && text.charAt(before) == ':';
    return Stream.of(AT_EDGE, AFTER_INDICATOR)
        .limit(followsKey ? 1 : 2)
        .flatMap(place -> place.matcher(text).region(start, end).results())
        .findFirst();
  }

  /**
   * Finds the likeliest cause of a syntax error in this line: the last such character, up to the
   * end of the line, that stands where layout would.
   */
  static Optional<MatchResult> likelyCauseOfError(String text, int line) {
    int end = 0;
    for (int passed = 0; passed < line && end < text.length(); passed++) {
      int lineEnd = text.indexOf('\n', end);
      end = lineEnd < 0 ? text.length() : lineEnd + 1;
    }
    return IN_LAYOUT.matcher(text).region(0, end).results().reduce((earlier, later) -> later);
  }

  static UnreadableSourceException exceptionFor(String file, String text, MatchResult found) {
    return new UnreadableSourceException(
        SourceTreeBuilder.positionOf(file, text, found.start()), describe(found));
  }
}
