package dev.docket.internal.action.state;

import dev.docket.internal.blueprint.expression.UnicodeText;
import java.util.Locale;

/**
 * Folds letter case. It is done only here, so that filters, search and uniqueness do not depend on
 * a database or a locale.
 */
public final class CaseFolding {
  /** The JDK copies a whole text for each letter that changes length, as ß does. */
  private static final int CHUNK_LENGTH = 512;

  private CaseFolding() {}

  /** Gives the same result for every Unicode spelling and letter case of a text. */
  public static String fold(String text) {
    return foldWithoutComposing(UnicodeText.compose(text));
  }

  static String foldWithoutComposing(String text) {
    var folded = new StringBuilder(text.length());
    for (int start = 0, end; start < text.length(); start = end) {
      end = Math.min(text.length(), start + CHUNK_LENGTH);
      if (end < text.length() && Character.isLowSurrogate(text.charAt(end))) {
        end++;
      }
      folded.append(foldChunk(text.substring(start, end)));
    }
    return UnicodeText.compose(folded.toString());
  }

  /**
   * Lower, upper, lower makes ẞ, ß and SS one. Lower-casing picks a sigma by its place in a word,
   * which a search must not see. No other letter depends on its neighbours.
   */
  private static String foldChunk(String text) {
    return text.toLowerCase(Locale.ROOT)
        .toUpperCase(Locale.ROOT)
        .toLowerCase(Locale.ROOT)
        .replace('ς', 'σ');
  }
}
