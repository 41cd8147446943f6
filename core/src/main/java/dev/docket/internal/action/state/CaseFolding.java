package dev.docket.internal.action.state;

import dev.docket.internal.blueprint.expression.UnicodeText;
import java.util.Locale;

/**
 * Folds letter case. It is done only here, so that filters, search and uniqueness do not depend on
 * a database or a locale.
 */
public final class CaseFolding {
  private CaseFolding() {}

  /** Gives the same result for every Unicode spelling and letter case of a text. */
  public static String fold(String text) {
    return foldWithoutComposing(UnicodeText.compose(text));
  }

  static String foldWithoutComposing(String text) {
    // Lower, upper, lower makes ẞ, ß and SS one. Lower-casing picks a sigma by its place in a word,
    // which a search must not see.
    String folded =
        text.toLowerCase(Locale.ROOT)
            .toUpperCase(Locale.ROOT)
            .toLowerCase(Locale.ROOT)
            .replace('ς', 'σ');
    return UnicodeText.compose(folded);
  }
}
