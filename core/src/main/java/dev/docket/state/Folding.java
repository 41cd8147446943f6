package dev.docket.state;

import dev.docket.expression.UnicodeText;
import java.util.Locale;

/**
 * Letter case is folded here and nowhere else, so that no database or locale has a say in search,
 * order or uniqueness.
 */
public final class Folding {
  private Folding() {}

  /** The same for every spelling of a text, in any case. */
  public static String fold(String text) {
    return foldAsSpelled(UnicodeText.compose(text));
  }

  static String foldAsSpelled(String text) {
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
