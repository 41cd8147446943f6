package dev.docket.state;

import java.text.Normalizer;
import java.util.Locale;

/**
 * Letter case is folded here and nowhere else, so that no database or locale has a say in search,
 * order or uniqueness.
 */
public final class Folding {
  private Folding() {}

  public static String fold(String text) {
    // Lower, upper, lower makes ẞ, ß and SS one. Lower-casing picks a sigma by its place in a word,
    // which a search must not see.
    String folded =
        text.toLowerCase(Locale.ROOT)
            .toUpperCase(Locale.ROOT)
            .toLowerCase(Locale.ROOT)
            .replace('ς', 'σ');
    return Normalizer.normalize(folded, Normalizer.Form.NFC);
  }
}
